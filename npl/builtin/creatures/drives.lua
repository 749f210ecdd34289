-- Drives: how they grow, how a creature seeks what meets them, and what that does to it.
local appraisal = NPL.load("builtin:creatures/appraisal")
local emotions = NPL.load("builtin:creatures/emotions")
local memory = NPL.load("builtin:creatures/memory")
local motor = NPL.load("builtin:creatures/motor")
local scent = NPL.load("builtin:creatures/scent")
local senses = NPL.load("builtin:creatures/senses")
local drives = NPL.export({})

local URGENT, DESPERATE = 0.5, 0.9 -- it seeks from the first, and runs from the second
local GIVE_UP = 8 -- seconds for which it ignores what it could not reach or find
local PLEASURE, LIKING = 0.3, 0.15 -- the joy of a drive met, and the weight of its memory
local ONSET, ILLNESS = 4, 20 -- seconds from a bad meal to illness, and of the worst illness

local function sicken(h, mind)
  local illness = mind.illness
  if not mind.ill and mind.age >= illness.starts then
    mind.ill = true
    local kept = memory.recall(h, mind, illness.subject)
    if kept and kept.emotion == "joy" then mind.memories[illness.subject] = nil end -- one illness outweighs every good meal
    memory.keep(h, mind, illness.subject, "illness", "disgust", 0.5 + illness.severity / 2)
    emotions.jolt(mind, "disgust", illness.severity / 2)
    emotions.jolt(mind, "sadness", illness.severity)
    h.tell("ill", mind, illness.subject)
  elseif mind.age >= illness.starts + ILLNESS * illness.severity then
    mind.ill, mind.illness = nil, nil
  end
end

-- Notes the strongest drive that is urgent as mind.need.
function drives.grow(h, mind, species, seconds)
  local levels, most, need = mind.drives, URGENT, nil
  for name, drive in pairs(species.drives) do
    local level = math.min((levels[name] or 0) + seconds / drive.seconds, 1)
    levels[name] = level
    -- One that has just been sought in vain gives the others a turn.
    if level >= URGENT and memory.ignores(mind, drive.key) then level = URGENT end
    if level >= most then most, need = level, name end
  end
  mind.need = need
  if mind.illness then sicken(h, mind) end
end

local function finish(h, mind, thing, need)
  local kind = h.kinds[thing.kind]
  mind.drives[need], mind.using, mind.frustration = math.max(mind.drives[need] - kind.relief, 0), nil, 0
  thing.user = nil
  emotions.jolt(mind, "joy", PLEASURE * 2 * mind.disposition.joy)
  local kept = memory.keep(h, mind, thing.subject, need, "joy", LIKING)
  kept.kind, kept.x, kept.z = thing.kind, mind.x, mind.z
  if kind.sickens > 0 and not mind.illness then
    mind.illness = {subject = thing.subject, severity = kind.sickens, starts = mind.age + ONSET}
  end
  if h.species[thing.species] then appraisal.feel(h, thing, senses.percept("touch", "bite", 1, mind.x, mind.z, mind)) end
  thing.portions = thing.portions and thing.portions - 1
  h.tell("use", mind, thing)
  if thing.portions and thing.portions <= 0 then h.remove(thing) end
end

local function taken(h, mind, thing)
  local user = thing.user ~= mind.body and h.state.things[thing.user]
  return user and user.using and user.using.body == thing.body
end

local function begin(h, mind, thing, percept)
  local kind = h.kinds[thing.kind]
  motor.face(mind, percept.x, percept.z)
  if kind.seconds == 0 then return finish(h, mind, thing, mind.need) end
  mind.using = {body = thing.body, need = mind.need, ends = mind.age + kind.seconds}
  mind.unhurried = nil
  if kind.single then thing.user = mind.body end
end

local function approach(h, mind, species, thing, percept)
  if percept.sense == "touch" then return begin(h, mind, thing, percept) end
  -- The scene has given up the walk, or the bounds have cut it short.
  if mind.heading == thing.body and not thing.species and not mind.body:IsWalking() then
    mind.heading = nil
    return memory.ignore(mind, thing.body, GIVE_UP)
  end
  mind.heading = thing.body
  local run = thing.species ~= nil or mind.drives[mind.need] >= DESPERATE
  if run then mind.unhurried = nil end
  motor.near(h, mind, percept.x, percept.z, thing.species and 0 or species.radius + thing.radius, run)
end

local function followNose(h, mind, percept)
  local x, z = scent.uphill(h, percept.kind, mind.x, mind.y, mind.z)
  if x then return motor.go(h, mind, x, z) end
  -- It is at the top. The source may be behind it, or may have gone.
  local turned = memory.ignores(mind, "turned")
  if turned then memory.ignore(mind, "smell of " .. percept.kind, GIVE_UP) else memory.ignore(mind, "turned", 2) end
  motor.stop(mind)
  mind.body:SetFacing(mind.body:GetFacing() + math.pi)
end

local function revisit(h, mind, drive)
  for subject, kept in pairs(mind.memories) do
    if kept.x and drive.metBy[kept.kind] and kept.emotion == "joy" and memory.recall(h, mind, subject) then
      if mind.body:IsWalking() then return true end
      if mind.heading ~= subject then
        mind.heading = subject
        motor.go(h, mind, kept.x, kept.z)
        return true
      end
      kept.x, kept.z, mind.heading = nil, nil, nil
    end
  end
end

-- By sight or touch if it can, or else by smell, or where it last found some, or anywhere.
local function seek(h, mind, percepts)
  local species, smell = h.species[mind.species], nil
  local drive = species.drives[mind.need]
  for _, percept in ipairs(percepts) do
    if drive.metBy[percept.kind] and not memory.avoids(h, mind, percept.subject) then
      local thing = h.state.things[percept.body]
      if thing and not memory.ignores(mind, thing.body) and not taken(h, mind, thing) then
        return approach(h, mind, species, thing, percept)
      elseif percept.sense == "smell" and not memory.ignores(mind, "smell of " .. percept.kind) then
        if not smell or percept.strength > smell.strength then smell = percept end
      end
    end
  end
  if smell then return followNose(h, mind, smell) end
  if revisit(h, mind, drive) or mind.body:IsWalking() then return end
  if mind.frustration > species.patience / 2 then memory.ignore(mind, drive.key, GIVE_UP) end
  motor.roam(h, mind)
end

-- Twice its reach, so that being jostled does not end a meal.
local function beside(h, mind, thing)
  local species = h.species[mind.species]
  return mind.body:DistanceTo(thing.body) <= species.radius + thing.radius + 2 * species.senses.touch.range
end

local function use(h, mind)
  local thing = h.state.things[mind.using.body]
  if not (thing and h.kinds[thing.kind] and thing.body:IsValid() and beside(h, mind, thing)) then
    mind.using = nil
  elseif mind.age >= mind.using.ends then
    finish(h, mind, thing, mind.using.need)
  end
end

drives.behaviors = {
  seek = {goal = true, unhurried = true, act = seek, urge = function(_, mind) return mind.need and not mind.using and mind.drives[mind.need] * 0.6 end},
  use = {unhurried = true, act = use, urge = function(_, mind) return mind.using and 0.65 end},
}
