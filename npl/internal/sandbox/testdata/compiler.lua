-- What gopher-lua's own compiler gets wrong, and the edges of ours.
local f = "outer"
do local f = function() return f end print(f()) end
local function reassign(a) local b = "kept" a = tostring(a) return a, b end
print(reassign(1))
print(010, 0x10, 0XfF, 1e2, .5, 3., 1E+2)
local goto = 1 print(goto)

local fs = {}
for i = 1, 3 do
  do local x = i * 10 fs[i] = function() x = x + 1 return x end if i == 2 then break end end
end
local a, b, c = "a", "b", "c"
print(fs[1](), fs[2](), fs[2](), a, b, c)
local i = 0
repeat local j = i fs[i + 1] = function() return j end i = i + 1 until j >= 2
print(fs[1](), fs[2](), fs[3]())

local row, at = {}, 1
row[at], at = "first", 2
at, row[at] = 3, "second"
local function move() at = 4 return "third" end
row[at], row.last = move(), at + #move()
print(row[1], row[2], row[3], row[4], row.last)

local x, y = 1, nil
x = y and x or x + 1 print(x)
x = {x, x} print(x[1], x[2])
local function three() return 1, 2, 3 end
for _, n in ipairs{31, 32, 33, 50, 64, 100, 30000} do
  local t = loadstring("local three = ... return {" .. ("7,"):rep(n) .. "k = 1, three()}")(three)
  print(#t, t[n], t[n + 1], t[n + 3], t.k)
end
local many = {}
for n = 1, 1000 do many[n] = ("t.k%d = %d.5"):format(n, n) end
print(loadstring("local t = {} function t:last() return self.k1000 end " .. table.concat(many, " ") ..
  " t.again = t.last return t.k300 + t:again(), t.k999 == 999.5")())

local function old(first, ...) return first, arg.n, arg[1], arg[3] end
print(old(1, 2, nil, 4))
local function new(...) return arg, ... end
print(new(5))
print((three()), #{three(), three()}, (select(2, three())))
print("\a\b\f\v" == "\7\8\12\11", "\q", '\0659', [==[
]]]=]]==], #[[

]]) --[==[ a comment ]] ]==] print "next"
--[=x this is a line comment
print("a\
b")
print(2 ^ 3 ^ 2, -2 ^ 2, not 1 == 2, 1 .. 2 .. 3, 2 * 3 % 4)
for n = "1", "2" do print(n) end
for n = 1, 0 do print("never") end
for n = 1, 2 do local m = n n = n * 10 fs[m] = function() return n end end
print(fs[1](), fs[2]())
local zero = tonumber("0") print(zero * -1, 1 / -zero)
print(loadstring(("("):rep(300) .. "1" .. (")"):rep(300), "=deep"))
print(loadstring("local a" .. (", a"):rep(200), "=locals"))
print(loadstring("f(" .. ("1, "):rep(300) .. "1)", "=wide") == nil)
print(loadstring("local n = ... return n" .. (" + n"):rep(5000))(1))
