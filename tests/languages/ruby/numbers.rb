def add(a, b)
  a + b
end

def depth(n)
  n.zero? ? 0 : depth(n - 1) + 1
end
