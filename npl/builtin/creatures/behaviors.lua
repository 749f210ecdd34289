-- The stereotyped behaviour of each emotion. One applies from its grade upwards, with
-- the emotion's level times its weight as its urge.
local appraisal = NPL.load("builtin:creatures/appraisal")
local drives = NPL.load("builtin:creatures/drives")
local memory = NPL.load("builtin:creatures/memory")
local motor = NPL.load("builtin:creatures/motor")
local senses = NPL.load("builtin:creatures/senses")

local BITE_SECONDS = 2
local FAMILIAR_SECONDS = 25 -- for which what it has looked into no longer stirs it

local function whereIs(h, mind, emotion)
  local cause = mind.causes[emotion]
  if cause then return senses.locate(h, mind, cause) end
end

local function face(emotion)
  return function(h, mind) motor.face(mind, whereIs(h, mind, emotion)) end
end

local function retreat(emotion, run)
  return function(h, mind)
    local x, z = whereIs(h, mind, emotion)
    motor.away(h, mind, x, z, run)
  end
end

-- Goes up to the cause, which satisfies the emotion.
local function visit(emotion)
  return function(h, mind)
    local cause, x, z = mind.causes[emotion], whereIs(h, mind, emotion)
    local thing = cause and h.state.things[cause.body]
    local gap = h.species[mind.species].radius + (thing and thing.radius or 0)
    local stuck = mind.heading == emotion and not mind.body:IsWalking()
    mind.heading = emotion
    if x and not stuck and not motor.near(h, mind, x, z, gap) then return end
    motor.face(mind, x, z)
    if cause then memory.ignore(mind, cause.subject, FAMILIAR_SECONDS) end
    mind.emotions[emotion], mind.causes[emotion] = 0, nil
  end
end

-- The cause of an emotion, if the creature is touching it.
local function foe(h, mind, percepts, emotion)
  local cause = mind.causes[emotion]
  for _, percept in ipairs(percepts) do
    if percept.sense == "touch" and cause and percept.body == cause.body then return h.state.things[percept.body] end
  end
end

local function strike(h, mind, thing, event)
  if not thing or memory.ignores(mind, "striking") then return end -- a handler may have removed it
  memory.ignore(mind, "striking", BITE_SECONDS)
  if h.species[thing.species] then appraisal.feel(h, thing, senses.percept("touch", "bite", 1, mind.x, mind.z, mind)) end
  h.tell(event, mind, thing)
end

local function attack(h, mind, percepts)
  local thing, x, z = foe(h, mind, percepts, "anger"), whereIs(h, mind, "anger")
  if thing then return strike(h, mind, thing, "attack") end
  if x then motor.go(h, mind, x, z, true) end
end

NPL.export({
  seek = drives.behaviors.seek,
  use = drives.behaviors.use,
  watch = {emotion = "fear", grade = 1, weight = 1, act = face("fear")},
  flee = {emotion = "fear", grade = 2, weight = 1.6, goal = true, act = retreat("fear", true)},
  bite = {
    emotion = "fear", grade = 3, goal = true,
    urge = function(h, mind, percepts) return not memory.ignores(mind, "striking") and foe(h, mind, percepts, "fear") and 2 end,
    act = function(h, mind, percepts) strike(h, mind, foe(h, mind, percepts, "fear"), "bite") end,
  },
  threaten = {emotion = "anger", grade = 1, weight = 0.8, act = face("anger")},
  attack = {emotion = "anger", grade = 3, weight = 1.7, goal = true, act = attack},
  startle = {emotion = "surprise", grade = 1, weight = 1.2, act = face("surprise")},
  investigate = {emotion = "anticipation", grade = 1, weight = 1, act = visit("anticipation")},
  approach = {emotion = "trust", grade = 1, weight = 1, act = visit("trust")},
  frolic = {emotion = "joy", grade = 1, weight = 0.6, act = function(h, mind) motor.roam(h, mind, mind.emotions.joy > 0.45) end},
  mope = {emotion = "sadness", grade = 1, weight = 0.8, act = function(_, mind) motor.stop(mind) end},
  shun = {emotion = "disgust", grade = 1, weight = 0.9, act = retreat("disgust")},
})
