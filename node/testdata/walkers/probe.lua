-- Prints where things are, as a word and then a name, x and z for each.
local probe = {}

local function isWalker(object) return object.name:sub(1, 6) == "walker" end

local function report(word, objects, count)
  local parts = {word}
  for i = 1, count do
    local object = objects[i]
    local x, _, z = object:GetPosition()
    parts[i + 1] = ("%s %.3f %.3f"):format(isWalker(object) and object.name or object.owner, x, z)
  end
  print(table.concat(parts, " "))
end

local function eachTick(work)
  local clock = ParaScene.CreateMeshPhysicsObject("", "", 1, 1, 1, false, "")
  clock.onframemove = work
  ParaScene.Attach(clock)
end

-- The true positions, at every tick.
function probe.own(objects)
  eachTick(function() report("own", objects, #objects) end)
end

-- The ghosts that a player has, at every seventh.
function probe.seen(player)
  local ticks, near = 0, {}
  eachTick(function()
    ticks = ticks + 1
    if ticks % 7 ~= 0 then return end
    local x, y, z = player:GetPosition()
    local ghosts = {}
    for i = 1, ParaScene.GetObjectsBySphere(near, x, y, z, 2000) do
      if near[i].owner ~= NPL.nid() then ghosts[#ghosts + 1] = near[i] end
    end
    report("seen", ghosts, #ghosts)
  end)
end

return probe
