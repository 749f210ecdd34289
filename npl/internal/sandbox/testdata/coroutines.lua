local create, resume, yield, status, wrap = coroutine.create, coroutine.resume, coroutine.yield, coroutine.status, coroutine.wrap
local co = create(function(...) local a, b, c = yield(...) print(a, b, c) return yield() end)
print(resume(co, 1, nil))
print(resume(co, "one"))
print(resume(co, 7, 8))
print(status(co), resume(co))
print(select("#", wrap(function() end)()), select("#", wrap(function() return nil end)()))
print(type(co), coroutine.running(), pcall(yield))

local outer
outer = create(function()
  print(status(outer), coroutine.running() == outer, resume(outer))
  wrap(function() print(status(outer), resume(outer)) end)()
end)
resume(outer)

local function across(f) print(resume(create(f))) end
across(function() return pcall(yield) end)
across(function() return setmetatable({}, {__index = function() yield() end}).x end)
across(function() for _ in function() yield() end do end end)
across(function() table.sort({1, 2}, yield) end)
across(function() local callable = setmetatable({}, {__call = function(_, v) yield(v) end}) callable("called") end)

local once = wrap(function() error("inside") end)
print(pcall(function() once() end))
print(pcall(function() once() end))
print(pcall(create, print))

local function walk(n) if n > 0 then walk(n - 1) yield(n) walk(n - 1) end end
local sum = 0
for n in wrap(function() walk(10) end) do sum = sum + n end
print(sum)
local function depth(n) return n == 0 and 0 or 1 + depth(n - 1) end
print(wrap(depth)(5000), select("#", wrap(function(...) return yield(...) end)(unpack({}, 1, 3000))))

local get, set
co = create(function() local v = 1 get, set = function() return v end, function(n) v = n end yield() print(v) error("end") end)
resume(co) set(2) resume(co) set(3) print(get())
for i = 1, 100 do sum = sum + wrap(function(n) return pcall(error) or n end)(i) end
print(sum)
