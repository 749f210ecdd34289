local function count(t) local n = 0 for _ in pairs(t) do n = n + 1 end return n end
local t = {}
for i = 1000, 1, -1 do t[i] = i end
print(#t, count(t), t[500])
t = {}
for i = 2, 1000 do t[i] = i end
t[1] = 1 print(#t, count(t))
print(#{1, nil, 3}, #{nil}, #{n = 1}, #{[1] = 1, [2] = 2}, ({[1] = "keyed", "listed"})[1])
t = {[0] = "zero", [-1] = "minus", [1.5] = "half", [2 ^ 53] = "far", [true] = "yes"}
print(t[0], t[-1], t[1.5], t[2 ^ 53], t[true], #t, table.maxn(t))

local queue, head, tail = {}, 1, 0
for i = 1, 5000 do
  tail = tail + 1 queue[tail] = i
  if i > 10 then queue[head] = nil head = head + 1 end
end
print(count(queue), queue[head], queue[tail])

t = {1, 2, 3, 4, a = 1}
for k in pairs(t) do if type(k) == "number" then table.remove(t) end end
print(#t, t.a)
t = {}
for i = 1, 100 do t[i], t["k" .. i] = i, i end
for k, v in pairs(t) do t[k] = v % 2 == 0 and v * 2 or nil end
print(count(t), t[100], t.k100)
print(table.foreach({5}, function(k, v) return k + v end), table.foreachi({}, print), table.getn({1, 2}))

local log = {}
local proxy = setmetatable({}, {__index = function(_, k) return k end, __newindex = log, __len = error})
proxy.x = 1 print(proxy.x, rawget(proxy, "x"), log.x, #proxy, unpack(proxy))
local order = {__lt = function(a, b) return a[1] < b[1] end, __tostring = function(a) return "#" .. a[1] end}
local one, two = setmetatable({1}, order), setmetatable({2}, order)
t = {two, one} table.sort(t)
print(one <= two, one >= two, one == two, t[1], t[2])

function string.trim(s) return s:match("^%s*(.-)%s*$") end
print((" x "):trim(), getmetatable("").__index == string, rawget(_G, "print") == print, _G._G == _G)
getmetatable("").__mod = function(s, v) return s:format(v) end
print("<%d>" % 5)
local seen = {}
for k, v in pairs(string) do seen[k] = v end
print(seen.trim == string.trim, seen.rep == string.rep)
for k, v in pairs(_G) do seen[k] = v end
print(seen.pairs == pairs, seen.math == math)
math.sin, gcinfo = nil, nil print(math.sin, gcinfo)
local s = "" for i = 1, 300 do s = s .. i % 10 end
local left, right = s .. "L", s .. "R"
print(#s, s:sub(-1), left:sub(-2), right:sub(-2), (left .. "M"):sub(-3), (left .. "N"):sub(-3))

local function inner() return where, ("y"):trim() end
setfenv(inner, {where = "there"}) print(inner())
print(getfenv(inner).where, getfenv() == _G, getfenv(print) == _G)
setmetatable(_G, {__index = function(_, k) error("no " .. k, 2) end, __newindex = function(_, k) error("new " .. k, 2) end})
print(pcall(function() return undefined end))
print(pcall(function() fresh = 1 end))
print(pcall(function() type = type return "set" end))
