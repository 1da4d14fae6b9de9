require 'set'
require_relative 'numbers'

hoard = []
case gets.to_i
when 1 then puts add(1, 2)
when 2 then puts depth(100_000)
when 3 then puts hoard.fetch(5)
else loop { hoard << Array.new(1 << 20, 1) }
end
