-- Talk that is taught by example: NPL.load("builtin:dialogue"). What has been taught
-- is plain data: a list of lines, each with what is said and the response.
local dialogue = NPL.export({})

local MAX_LINES, MAX_TEXT, MAX_WORDS, MAX_CACHED = 2000, 1024, 64, 4096
-- A line must score THRESHOLD, and one of the present context is preferred by IN_CONTEXT.
-- A word that is misspelt, or has another ending, counts as NEAR of one that is right.
local THRESHOLD, IN_CONTEXT, NEAR, STEM = 0.5, 0.25, 0.85, 4
local ANYTHING = "*"
-- The seconds within which an answer is typed.
local PATIENCE = 30

-- Words that say little. In any language, so do those that many lines have.
local slight, QUESTION = {}, 0.45
for word in ([[a an the i im me my you your we us it its is are am was be do does did can could would will may to of in on at
  for and or so that this there some any please have has got just well oh]]):gmatch("%a+") do slight[word] = 0.15 end
for word in ("who whos what whats where wheres when why how hows which"):gmatch("%a+") do slight[word] = QUESTION end

-- Two or three letters of Greek, Cyrillic, Hebrew or Arabic are seldom what is being asked about.
local function is_particle(word) return #word <= 6 and word:find("^[\206-\219]") end

local function cached(make)
  local known, count = {}, 0
  return function(key)
    if not known[key] then
      if count == MAX_CACHED then known, count = {}, 0 end
      known[key], count = make(key), count + 1
    end
    return known[key]
  end
end

local function split(text)
  local words, seen = {}, {}
  for _, word in ipairs(ParaAction.Words(text:sub(1, MAX_TEXT))) do
    if not seen[word] and #words < MAX_WORDS then words[#words + 1], seen[word] = word, true end
  end
  return words
end
local words_of = cached(split)

-- Two words are near if they share a form: the first letters, or all but one.
local function find_forms(word)
  local letters = {}
  for letter in word:gmatch("[^\128-\191][\128-\191]*") do letters[#letters + 1] = letter end
  if slight[word] or #letters < STEM - 1 or #letters > 24 or word:find("%d") then return {} end
  local forms = {word, (word:gsub("s$", ""))}
  if #letters >= STEM then
    for last = math.max(STEM, #letters - 3), #letters do forms[#forms + 1] = "^" .. table.concat(letters, "", 1, last) end
  end
  for i = 1, #letters > STEM and #letters or 0 do
    forms[#forms + 1] = table.concat(letters, "", 1, i - 1) .. table.concat(letters, "", i + 1)
  end
  return forms
end
local forms_of = cached(find_forms)

local function lines_of(talk)
  if type(talk) ~= "table" or type(talk.lines or {}) ~= "table" then error("talk must be a table, which may start empty", 3) end
  return talk.lines or {}
end

local function key_of(said, context)
  return table.concat(words_of(said), " ") .. "|" .. type(context) .. tostring(context)
end

-- The places of the lines that were last taught to, so that teaching many is not quadratic.
local index = {}

local function place_for(lines, key)
  local line = index.lines == lines and lines[index.places[key] or 0]
  if index.lines ~= lines or index.count ~= #lines or line and key_of(line.said, line.context) ~= key then
    index = {lines = lines, count = #lines, places = {}}
    for i, each in ipairs(lines) do index.places[key_of(each.said, each.context)] = i end
  end
  return index.places[key] or #lines + 1
end

function dialogue.teach(talk, said, response, options)
  local lines = lines_of(talk)
  options = options or {}
  if response == nil then error("response must be given", 2) end
  for _, wording in ipairs(type(said) == "table" and said or {said}) do
    if type(wording) ~= "string" or #wording > MAX_TEXT or wording ~= ANYTHING and #words_of(wording) == 0 then
      error("what is said must be words, in at most " .. MAX_TEXT .. " bytes, or " .. ANYTHING, 2)
    end
    local place = place_for(lines, key_of(wording, options.context))
    if place > MAX_LINES then error("talk has " .. MAX_LINES .. " lines, which is the limit", 2) end
    lines[place] = {said = wording, response = response, context = options.context, next = options.next}
    index.places[key_of(wording, options.context)], index.count = place, #lines
  end
  talk.lines = lines
end

-- What is said in actions that were played together, in order, as {time, text, actor}.
local function script_of(actions)
  local script = {}
  for _, action in ipairs(type(actions) == "table" and actions or {actions}) do
    local about, why = ParaAction.Describe(action)
    if not about then error("bad action: " .. why, 3) end
    for _, actor in ipairs(about.actors) do
      for _, change in ipairs(ParaAction.Changes(action, "say", actor)) do
        if change.value ~= nil and change.value ~= "" then
          script[#script + 1] = {time = change.time, text = tostring(change.value), actor = actor, place = #script}
        end
      end
    end
  end
  table.sort(script, function(a, b) return a.time < b.time or a.time == b.time and a.place < b.place end)
  return script
end

-- Each turn of the actor's answers the line before it, unless it came too late to be an answer.
function dialogue.learn(talk, actions, actor)
  if type(actor) ~= "string" then error("actor must be a name, not " .. type(actor), 2) end
  local count, cue, answer, since = 0, nil, nil, 0
  for _, line in ipairs(script_of(actions)) do
    if line.actor:lower() ~= actor:lower() then
      cue, answer = #words_of(line.text) > 0 and #line.text <= MAX_TEXT and line.text, nil
    elseif cue and line.time - since <= PATIENCE then
      count, answer = answer and count or count + 1, answer and answer .. " " .. line.text or line.text
      dialogue.teach(talk, cue, answer)
    else
      cue = nil
    end
    since = line.time
  end
  return count
end

-- Gives a function that finds a taught word among those heard, and says how well.
local function listener(heard)
  local exact, by_form, near = {}, {}, {}
  for _, word in ipairs(heard) do
    exact[word] = true
    for _, form in ipairs(find_forms(word)) do by_form[form] = word end
  end
  return function(word)
    if exact[word] then return word, 1 end
    if near[word] == nil then
      near[word] = false
      for _, form in ipairs(forms_of(word)) do near[word] = near[word] or by_form[form] or false end
    end
    return near[word], NEAR
  end
end

-- Gives a function that weighs a word: less, the more responses it leads to.
local function scales(lines)
  local leads, last = {}, {}
  for _, line in ipairs(lines) do
    for _, word in ipairs(words_of(line.said)) do
      if last[word] ~= line.response then leads[word], last[word] = (leads[word] or 0) + 1, line.response end
    end
  end
  return function(word) return (slight[word] or is_particle(word) and QUESTION or 1) * math.max(1 / (leads[word] or 1), 0.3) end
end

-- A line scores by how much of it was heard, and less by how much of what was heard it explains.
function dialogue.respond(talk, said, context)
  if type(said) ~= "string" then error("what is said must be a string, not " .. type(said), 2) end
  local lines, heard = lines_of(talk), split(said)
  local find, weigh, spoken = listener(heard), scales(lines), 0
  for _, word in ipairs(heard) do spoken = spoken + weigh(word) end
  local best, best_score, best_rank, fallback = nil, 0, 0, nil
  for _, line in ipairs(lines) do
    if line.context ~= nil and line.context ~= context then
      -- It belongs to another part of the talk.
    elseif line.said == ANYTHING then
      if line.context ~= nil or not fallback then fallback = line end
    else
      local whole, found, explained = 0, 0, 0
      for _, word in ipairs(words_of(line.said)) do
        local weight, match, fit = weigh(word), find(word)
        whole = whole + weight
        if match then found, explained = found + weight * fit, explained + weigh(match) end
      end
      local score = found > 0 and found / whole * (0.6 + 0.4 * math.min(explained / spoken, 1)) or 0
      local rank = score + (line.context ~= nil and IN_CONTEXT or 0)
      if score >= (talk.threshold or THRESHOLD) and rank >= best_rank then best, best_score, best_rank = line, score, rank end
    end
  end
  best = best or fallback
  if best then return best.response, best.next, best_score end
  return nil, context, 0
end

function dialogue.export(talk, global)
  return NPL.load("builtin:decisions").export(talk, global)
end
