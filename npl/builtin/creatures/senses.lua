-- The four senses. Each gives percepts: {sense, kind, subject, strength, x, z, body}.
local scent = NPL.load("builtin:creatures/scent")
local senses = NPL.export({})

local sqrt, cos, sin, within = math.sqrt, math.cos, math.sin, ParaScene.GetObjectsBySphere

local MAX_NOTICED = 6 -- of the things that matter to it, nearest first
local MAX_LOOKS = 12 -- rays in one thought, so that a crowd behind a wall costs little
local FARTHEST_SIGHT = 0.4 -- the strength of what is at the limit of sight
local STRONGEST_SMELL = 0.6 -- a smell moves a creature less than the thing itself
local MUFFLED = 0.3 -- the share of its reach that a sound keeps through a wall
local MAX_HEARERS = 1024

function senses.percept(sense, kind, strength, x, z, thing)
  return {sense = sense, kind = kind, subject = thing and thing.subject or kind, strength = strength, x = x, z = z, body = thing and thing.body}
end

local function lookAndFeel(h, mind, species, percepts)
  local body, x, y, z, things, near = mind.body, mind.x, mind.y, mind.z, h.state.things, h.near
  local sight, feel = species.senses.sight, species.radius + species.senses.touch.range
  local range = mind.state == "sleep" and 0 or sight.range
  local facing = body:GetFacing()
  local aheadX, aheadZ, looks, cares, memories = cos(facing), -sin(facing), 0, species.cares, mind.memories
  for i = 1, within(near, x, y, z, math.max(range, feel + h.widest)) do
    local thing = things[near[i]]
    if thing and thing ~= mind and (cares[thing.kind] or memories[thing.subject]) then
      local tx, ty, tz = thing.body:GetPosition()
      local dx, dy, dz = tx - x, ty - y, tz - z
      local flat = sqrt(dx * dx + dz * dz)
      local distance = sqrt(flat * flat + dy * dy)
      local touched = distance <= feel + thing.radius
      if touched or distance <= range and dx * aheadX + dz * aheadZ >= flat * sight.edge then
        if body:CanSee(thing.body) then
          local strength = touched and 1 or 1 - (1 - FARTHEST_SIGHT) * distance / range
          percepts[#percepts + 1] = senses.percept(touched and "touch" or "sight", thing.kind, strength, tx, tz, thing)
        end
        looks = looks + 1
        if #percepts >= MAX_NOTICED or looks >= MAX_LOOKS then return end
      end
    end
  end
end

-- What a creature sees, touches and smells now. A smell's place is a little way up its gradient.
function senses.sample(h, mind, species)
  local percepts, x, y, z = {}, mind.x, mind.y, mind.z
  lookAndFeel(h, mind, species, percepts)
  local mount = mind.body:GetMount()
  if mount then percepts[#percepts + 1] = senses.percept("touch", "held", 1, x, z, h.state.things[mount]) end
  local smells, faintest = species.smells, species.senses.smell.threshold
  for i = 1, #smells do
    local level = scent.level(h, smells[i], x, y, z)
    if level > faintest then percepts[#percepts + 1] = senses.percept("smell", smells[i], level * STRONGEST_SMELL) end
  end
  return percepts
end

-- Finding a smell's direction is dear, so it waits until a behaviour asks.
function senses.locate(h, mind, percept)
  if percept.sense == "smell" then return scent.uphill(h, percept.kind, mind.x, mind.y, mind.z) end
  return percept.x, percept.z
end

-- Calls hear(mind, percept) for each creature that a sound reaches.
function senses.sound(h, kind, x, y, z, loudness, source, hear)
  local near, hearers = {}, {}
  for i = 1, within(near, x, y, z, math.min(loudness * h.keenest, 1e6)) do
    local mind = h.state.things[near[i]]
    if mind and mind ~= source and h.species[mind.species] and #hearers < MAX_HEARERS then hearers[#hearers + 1] = mind end
  end
  for _, mind in ipairs(hearers) do
    local species, mx, my, mz = h.species[mind.species], mind.body:GetPosition()
    local reach, distance = loudness * species.senses.hearing.range, sqrt((mx - x) ^ 2 + (my - y) ^ 2 + (mz - z) ^ 2)
    local ear = species.height * species.scale / 2
    if distance < reach and not ParaScene.CanSee(mx, my + ear, mz, x, y + ear, z) then reach = reach * MUFFLED end
    if distance < reach then hear(mind, senses.percept("hearing", kind, 1 - distance / reach, x, z, source)) end
  end
end
