-- Plutchik's eight emotions. A mind has a level of each, from 0 to 1.
local schema = NPL.load("builtin:creatures/schema")
local emotions = NPL.export({})

local NAMES = {"joy", "trust", "fear", "surprise", "sadness", "disgust", "anger", "anticipation"}
local GRADES = {
  joy = {"serenity", "joy", "ecstasy"},
  trust = {"acceptance", "trust", "admiration"},
  fear = {"apprehension", "fear", "terror"},
  surprise = {"distraction", "surprise", "amazement"},
  sadness = {"pensiveness", "sadness", "grief"},
  disgust = {"boredom", "disgust", "loathing"},
  anger = {"annoyance", "anger", "rage"},
  anticipation = {"interest", "anticipation", "vigilance"},
}
-- The level at which each grade begins.
local THRESHOLDS = {0.15, 0.45, 0.8}
-- A jolt adds this share of what was felt already, so that repeats build up.
local BUILD_UP = 0.3

-- Opposites face each other across the wheel.
local OPPOSITE = {}
for i, name in ipairs(NAMES) do OPPOSITE[name] = NAMES[(i + 3) % 8 + 1] end

emotions.NAMES, emotions.GRADES, emotions.THRESHOLDS, emotions.OPPOSITE = NAMES, GRADES, THRESHOLDS, OPPOSITE

-- A rule for a table that has a number for each emotion.
function emotions.rule(each)
  local rules = {}
  for _, name in ipairs(NAMES) do rules[name] = each end
  return schema.record(rules)
end

function emotions.grade(name, level)
  for grade = 3, 1, -1 do
    if level >= THRESHOLDS[grade] then return GRADES[name][grade] end
  end
end

-- Raises an emotion to a level, at the expense of its opposite, and notes where its cause is.
function emotions.raise(mind, name, level, percept)
  local levels = mind.emotions
  if level > 1 then level = 1 end
  local rise = level - levels[name]
  if rise <= 0 then return end
  local opposite = OPPOSITE[name]
  levels[name], levels[opposite] = level, math.max(levels[opposite] - rise / 2, 0)
  mind.causes[name] = percept
end

function emotions.jolt(mind, name, level, percept)
  local felt = mind.emotions[name]
  emotions.raise(mind, name, math.max(felt, level) + BUILD_UP * math.min(felt, level), percept)
end

function emotions.fade(mind, amount)
  local levels = mind.emotions
  for i = 1, 8 do
    local name = NAMES[i]
    local level = levels[name]
    if level > amount then
      levels[name] = level - amount
    elseif level > 0 then
      levels[name], mind.causes[name] = 0, nil
    end
  end
end
