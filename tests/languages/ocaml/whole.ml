let add a b = a + b

let rec depth n = if n = 0 then 0 else depth (n - 1) + 1
