-- Choosing what to do: NPL.load("builtin:decisions"). A brain is plain data. Its
-- rules are tried in order, and then the examples most like the situation vote.
local decisions = NPL.export({})

-- One choice looks at every example's every feature.
local MAX_RULES, MAX_EXAMPLES, MAX_FEATURES, MAX_DEPTH, VOTERS = 256, 1000, 32, 16, 3

local function is_plain(value)
  local sort = type(value)
  return sort == "string" or sort == "boolean" or sort == "number" and value - value == 0
end

local function list_in(brain, name, limit)
  if type(brain) ~= "table" then error("a brain must be a table, not " .. type(brain), 3) end
  local list = brain[name] or {}
  if type(list) ~= "table" or #list > limit then error("a brain's " .. name .. " must be a list of at most " .. limit, 3) end
  return list
end

-- Sorted, so that sums come out the same however the table was made.
local function features_of(situation)
  if type(situation) ~= "table" then error("a situation must be a table, not " .. type(situation), 3) end
  local names = {}
  for name, value in pairs(situation) do
    if type(name) ~= "string" or not is_plain(value) then
      error("a situation's " .. tostring(name) .. " must be a named finite number, text or boolean", 3)
    end
    names[#names + 1] = name
    if #names > MAX_FEATURES then error("a situation has at most " .. MAX_FEATURES .. " features", 3) end
  end
  table.sort(names)
  return names
end

local tests = {
  below = function(value, bound) return type(value) == "number" and value < bound end,
  above = function(value, bound) return type(value) == "number" and value > bound end,
  atmost = function(value, bound) return type(value) == "number" and value <= bound end,
  atleast = function(value, bound) return type(value) == "number" and value >= bound end,
  isnot = function(value, other) return value ~= other end,
  oneof = function(value, list)
    for _, other in ipairs(list) do
      if value == other then return true end
    end
  end,
}

local function holds(when, situation)
  for name, wanted in pairs(when) do
    if type(wanted) ~= "table" then
      if (situation[name] or false) ~= wanted then return false end
    else
      for test, bound in pairs(wanted) do
        if not tests[test] then error("a rule has no test " .. tostring(test) .. ": use below, above, atmost, atleast, isnot or oneof", 3) end
        if not tests[test](situation[name], bound) then return false end
      end
    end
  end
  return true
end

-- Each feature adds from 0 to its weight, and numbers count by their share of the examples' range.
local function distances(examples, situation, weights)
  local far = {}
  for i, example in ipairs(examples) do
    if type(example) ~= "table" or type(example.situation) ~= "table" or not is_plain(example.choice) then
      error("example " .. i .. " must be {situation = {…}, choice = …}", 3)
    end
    far[i] = 0
  end
  for _, name in ipairs(features_of(situation)) do
    local value, weight, low, high = situation[name], weights[name] or 1, math.huge, -math.huge
    for i = 1, type(value) == "number" and #far or 0 do
      local known = examples[i].situation[name]
      if type(known) == "number" then
        if known < low then low = known end
        if known > high then high = known end
      end
    end
    for i = 1, #far do
      local known, gap = examples[i].situation[name] or false, 1
      if known == value then
        gap = 0
      elseif high > low and type(known) == "number" then
        gap = (known - value) / (high - low)
      end
      far[i] = far[i] + weight * gap * gap
    end
  end
  return far
end

-- The nearer an example, the more its vote. Of equals the later wins, so that teaching corrects.
local function vote(examples, far)
  local nearest = {}
  for i = 1, #far do
    local place = #nearest + 1
    while place > 1 and far[i] <= far[nearest[place - 1]] do place = place - 1 end
    if place <= VOTERS then
      table.insert(nearest, place, i)
      nearest[VOTERS + 1] = nil
    end
  end
  local votes, best = {}, examples[nearest[1]].choice
  if far[nearest[1]] == 0 then return best end
  for _, i in ipairs(nearest) do
    local choice = examples[i].choice
    votes[choice] = (votes[choice] or 0) + 1 / far[i]
    if votes[choice] > votes[best] then best = choice end
  end
  return best
end

function decisions.choose(brain, situation)
  features_of(situation)
  for i, rule in ipairs(list_in(brain, "rules", MAX_RULES)) do
    if type(rule) ~= "table" or type(rule.when) ~= "table" or not is_plain(rule.choose) then
      error("rule " .. i .. " must be {when = {…}, choose = …}", 2)
    end
    if holds(rule.when, situation) then return rule.choose, "rule" end
  end
  local examples = list_in(brain, "examples", MAX_EXAMPLES)
  if examples[1] == nil then return brain.default, "default" end
  return vote(examples, distances(examples, situation, brain.weights or {})), "example"
end

local function same(a, b)
  for name, value in pairs(a) do
    if b[name] ~= value then return false end
  end
  return true
end

function decisions.teach(brain, situation, choice)
  local examples, kept = list_in(brain, "examples", MAX_EXAMPLES), {}
  if not is_plain(choice) then error("choice must be a text, a number or a boolean", 2) end
  for _, name in ipairs(features_of(situation)) do kept[name] = situation[name] end
  for i = #examples, 1, -1 do
    if same(kept, examples[i].situation) and same(examples[i].situation, kept) then table.remove(examples, i) end
  end
  if #examples == MAX_EXAMPLES then table.remove(examples, 1) end
  examples[#examples + 1] = {situation = kept, choice = choice}
  brain.examples = examples
end

function decisions.engine(setup)
  local act, actor = NPL.load("builtin:actions"), setup.actor
  if type(setup.sense) ~= "function" or type(setup.actions) ~= "table" or type(actor) ~= "userdata" then
    error("an engine needs a brain, an actor, a function sense and a table of actions", 2)
  end
  local chosen, run, timer
  local function follow(choice)
    if choice == chosen and run and run:running() then return end
    if choice ~= nil and setup.actions[choice] == nil then error("the engine has no action for the choice " .. tostring(choice)) end
    if run then run:stop() end
    chosen, run = choice, act.perform(actor, setup.actions[choice], {seed = setup.seed})
    setup.seed = setup.seed and setup.seed + 1
    if setup.onchoice then setup.onchoice(choice) end
  end
  local function think()
    if not actor:IsValid() then return timer:cancel() end
    follow((decisions.choose(setup.brain, setup.sense(actor))))
  end
  timer = NPL.every(setup.every or 0.25, think)
  return {
    choice = function() return chosen end,
    teach = function(_, choice)
      decisions.teach(setup.brain, setup.sense(actor), choice)
      follow(choice)
    end,
    stop = function()
      timer:cancel()
      if run then run:stop() end
    end,
  }
end

function decisions.serve(brain)
  NPL.this(function(msg)
    -- Anyone who may send to the neuron may ask, but only this node may teach.
    local taught = msg.choice ~= nil and msg.nid == NPL.nid()
    local ok, choice, why = pcall(function()
      if taught then decisions.teach(brain, msg.situation, msg.choice) end
      return decisions.choose(brain, msg.situation)
    end)
    NPL.reply(ok and {choice = choice, why = why} or {error = choice})
  end)
end

local reserved = {}
for word in ("and break do else elseif end false for function goto if in local nil not or repeat return then true until while"):gmatch("%a+") do
  reserved[word] = true
end

local function spell_plain(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(c) return c:find("%c") and ("\\%03d"):format(c:byte()) or "\\" .. c end) .. '"'
  elseif not is_plain(value) then
    error("only data can be exported, and this has " .. tostring(value), 0)
  end
  local short = tostring(value)
  return (type(value) == "boolean" or tonumber(short) == value) and short or ("%.17g"):format(value)
end

-- The outer two levels have a line for each item.
local function spell(value, depth)
  if type(value) ~= "table" then return spell_plain(value) end
  if depth > MAX_DEPTH then error("only data can be exported, and this holds itself or nests too deeply", 0) end
  local items, named, count = {}, {}, 0
  for i, item in ipairs(value) do items[i], count = spell(item, depth + 1), i end
  for key, item in pairs(value) do
    if type(key) ~= "number" or key % 1 ~= 0 or key < 1 or key > count then
      local bare = type(key) == "string" and key:find("^[%a_][%w_]*$") and not reserved[key]
      named[#named + 1] = (bare and key or "[" .. spell_plain(key) .. "]") .. " = " .. spell(item, depth + 1)
    end
  end
  table.sort(named)
  for _, item in ipairs(named) do items[#items + 1] = item end
  if depth > 2 or #items == 0 then return "{" .. table.concat(items, ", ") .. "}" end
  local indent = "\n" .. ("  "):rep(depth)
  return "{" .. indent .. table.concat(items, "," .. indent) .. "," .. indent:sub(1, -3) .. "}"
end

function decisions.export(data, global)
  return (global and global .. " = " or "return ") .. spell(data, 1) .. "\n"
end
