-- One thought: sense, feel, choose, act, and move between the four states.
local appraisal = NPL.load("builtin:creatures/appraisal")
local drives = NPL.load("builtin:creatures/drives")
local emotions = NPL.load("builtin:creatures/emotions")
local memory = NPL.load("builtin:creatures/memory")
local motor = NPL.load("builtin:creatures/motor")
local senses = NPL.load("builtin:creatures/senses")
local minds = NPL.export({})

local THRESHOLDS = emotions.THRESHOLDS
local PERSISTENCE = 1.15 -- favours what it is doing, so that it does not dither
local MISERY = 0.25 -- the sadness and the anger of distress

function minds.new(species, inherited)
  local mind = {
    kind = species.name, species = species.name, state = "rest", age = 0, quiet = 0, frustration = 0, stamina = 1,
    genes = inherited, disposition = {}, emotions = {}, causes = {}, drives = {}, memories = {}, ignores = {},
  }
  for _, name in ipairs(emotions.NAMES) do mind.disposition[name], mind.emotions[name] = inherited[name], 0 end
  for name in pairs(species.drives) do mind.drives[name] = 0 end
  return mind
end

local function choose(h, mind, species, percepts)
  local levels, behaviors, best, strongest = mind.emotions, species.behaviors, nil, 0
  for i = 1, #behaviors do
    local behavior = behaviors[i]
    local emotion = behavior.emotion
    if not emotion or levels[emotion] >= THRESHOLDS[behavior.grade] then
      local urge
      if behavior.urge then urge = behavior.urge(h, mind, percepts) else urge = levels[emotion] * behavior.weight end
      if urge and behavior.name == mind.doing then urge = urge * PERSISTENCE end
      if urge and urge > strongest then best, strongest = behavior, urge end
    end
  end
  return best
end

local function nextState(mind, species, behavior, seconds)
  if not behavior then
    mind.quiet, mind.frustration = mind.quiet + seconds, 0
    return mind.quiet >= species.sleepAfter and "sleep" or "rest"
  end
  mind.quiet = 0
  if behavior.goal then mind.frustration = mind.frustration + seconds end
  if mind.frustration < species.patience then return "restless" end
  -- Misery must end with its cause, or it would keep the creature from resting.
  if behavior.goal then
    emotions.raise(mind, "sadness", MISERY * 2 * mind.disposition.sadness)
    emotions.raise(mind, "anger", MISERY * 2 * mind.disposition.anger)
  end
  return "distress"
end

function minds.think(h, mind, species, seconds)
  mind.age = mind.age + seconds
  motor.breathe(mind, species.motor, seconds)
  drives.grow(h, mind, species, seconds)
  if not mind.body then return end -- any handler may remove it
  emotions.fade(mind, seconds / species.calm)
  local percepts = senses.sample(h, mind, species)
  for i = 1, #percepts do appraisal.feel(h, mind, percepts[i], seconds) end

  local behavior = choose(h, mind, species, percepts)
  local was, did = mind.state, mind.doing
  mind.state, mind.doing = nextState(mind, species, behavior, seconds), behavior and behavior.name
  mind.unhurried = not behavior or behavior.unhurried and was ~= "sleep" or nil
  if mind.doing ~= "use" then mind.using = nil end
  if mind.doing ~= did then
    mind.heading = nil
    if mind.doing ~= "use" then motor.stop(mind) end
    h.tell("behavior", mind, did)
  end
  if mind.body and mind.state ~= was then h.tell("state", mind, was) end
  -- One that has just woken opens its eyes before it acts.
  if mind.body and behavior and was ~= "sleep" then behavior.act(h, mind, percepts) end
end

local function strongestFirst(a, b)
  if a.level ~= b.level then return a.level > b.level end
  return (a.subject or a.emotion) < (b.subject or b.emotion)
end

local function rounded(level) return math.floor(level * 100 + 0.5) / 100 end

-- What there is to show of a mind, as data that a message or a field can hold.
function minds.describe(h, mind)
  local shown = {name = mind.name, state = mind.state, doing = mind.doing, ill = mind.ill, drives = {}, feelings = {}, memories = {}}
  shown.need = mind.using and mind.using.need or mind.need
  for name in pairs(h.species[mind.species].drives) do shown.drives[name] = rounded(mind.drives[name] or 0) end
  for name, level in pairs(mind.emotions) do
    local grade = emotions.grade(name, level)
    if grade then table.insert(shown.feelings, {emotion = name, grade = grade, level = rounded(level)}) end
  end
  for subject in pairs(mind.memories) do
    local kept, weight = memory.recall(h, mind, subject)
    if kept then table.insert(shown.memories, {subject = subject, what = kept.what, emotion = kept.emotion, level = rounded(weight)}) end
  end
  table.sort(shown.feelings, strongestFirst)
  table.sort(shown.memories, strongestFirst)
  return shown
end
