-- Plans made of recorded actions: NPL.load("builtin:actions"). A plan is a tree of
-- steps. Only its leaves take time, and each can be halted and begun again, which
-- is all that stopping and interrupting need.
local act = NPL.export({})

local TICK, RESUME_BLEND, MODULUS = 1 / 40, 0.3, 2147483647

-- The serial of the run that has each object. Being data, it outlasts a reload, so
-- that a run of the old code learns that it has been replaced.
holders, serial = {}, 0
local runs = {}

local kinds = {}

local function copy(t, changes)
  local new = {}
  for key, value in pairs(t or {}) do new[key] = value end
  for key, value in pairs(changes or {}) do new[key] = value end
  return new
end

local function expect(value, wanted, what)
  if type(value) ~= wanted then error(what .. " must be a " .. wanted .. ", not " .. type(value), 3) end
  return value
end

-- From 0 up to 1, by Park and Miller's rule.
local function draw(run)
  run.dice = run.dice * 48271 % MODULUS
  return (run.dice - 1) / (MODULUS - 1)
end

-- Squaring parts seeds that are neighbours, which the rule alone would not.
local function dice_for(seed)
  local dice = math.floor(seed) % (MODULUS - 1) + 1
  for _ = 1, 4 do dice = (dice * 48271 + (dice % 65521) ^ 2) % (MODULUS - 1) + 1 end
  return dice
end

local function cancelled(scope)
  while scope and not scope.cancelled do scope = scope.outer end
  return scope ~= nil
end

local function halt(leaf)
  local stop = leaf.stop
  leaf.stop, leaf.turn = nil, nil
  if stop and leaf.at.actor:IsValid() then stop() end
end

-- Halts and drops the leaves whose scopes have been cancelled.
local function prune(run)
  local kept, all = {}, run.leaves
  run.leaves = kept
  for _, leaf in ipairs(all) do
    if cancelled(leaf.at.scope) then halt(leaf) else kept[#kept + 1] = leaf end
  end
end

local function finish(run, reason)
  if run.scope.cancelled then return end
  run.scope.cancelled = true
  prune(run)
  if runs[run.id] == run then runs[run.id] = nil end
  if holders[run.id] == run.serial then holders[run.id] = nil end
  if run.onend then run.onend(reason) end
end

-- Whether a step may go on. One of a run that the new code has replaced ends without a word.
local function alive(at)
  local run = at.run
  if cancelled(at.scope) then return false end
  if run.serial and holders[run.id] ~= run.serial then
    run.scope.cancelled = true
  elseif not (run.actor:IsValid() and at.actor:IsValid()) then
    finish(run, "stopped")
  end
  return not run.scope.cancelled
end

local function begin(leaf)
  local turn = {}
  leaf.turn = turn
  if not alive(leaf.at) then return end
  leaf.stop = leaf.begin(function()
    if leaf.turn ~= turn or not alive(leaf.at) then return end
    local leaves = leaf.at.run.leaves
    for i = #leaves, 1, -1 do
      if leaves[i] == leaf then table.remove(leaves, i) end
    end
    leaf.turn = nil
    leaf.done()
  end)
end

-- how(ended) starts something that calls ended in a later activation, and returns
-- the function that halts it.
local function add_leaf(at, how, done)
  local leaf = {at = at, begin = how, done = done}
  table.insert(at.run.leaves, leaf)
  if not at.layer.paused then begin(leaf) end
end

local function wait(at, seconds, done)
  add_leaf(at, function(ended)
    local timer, since = NPL.after(seconds, ended), ParaWorld.Time()
    return function()
      timer:cancel()
      seconds = math.max(0, seconds - (ParaWorld.Time() - since))
    end
  end, done)
end

-- Calls ended at the first tick at which test passes.
local function poll(at, test, ended)
  local timer
  timer = NPL.every(TICK, function()
    if alive(at) and not test(at.actor) then return end
    timer:cancel()
    ended()
  end)
  return function() timer:cancel() end
end

local function start(step, at, done)
  if not alive(at) then return end
  local sort = type(step)
  if at.layer.paused then
    return wait(at, 0, function() start(step, at, done) end)
  elseif sort == "nil" or sort == "boolean" then
    return done()
  elseif sort == "number" then
    return wait(at, step, done)
  elseif sort == "string" then
    return kinds.play({action = step}, at, done)
  elseif sort == "function" then
    return start(step(at.actor), at, done)
  elseif sort == "table" and step.kind == nil then
    return kinds.sequence({steps = step}, at, done)
  elseif sort == "table" and kinds[step.kind] then
    return kinds[step.kind](step, at, done)
  end
  error("a step cannot be " .. tostring(sort == "table" and step.kind or step) .. ": use an action, a number, a function or a list")
end

function kinds.play(step, at, done)
  local options, over = copy(step.options), false
  for _, name in ipairs({"speed", "from", "blend"}) do
    local range = options[name]
    if type(range) == "table" then options[name] = range[1] + (range[2] - range[1]) * draw(at.run) end
  end
  add_leaf(at, function(ended)
    if over then return poll(at, at.actor.IsValid, ended) end
    options.onend = ended
    ParaAction.Play(at.actor, step.action, options)
    return function()
      local playing = ParaAction.GetPlaying(at.actor)
      over = not playing
      options.from, options.blend = playing and playing.time, math.max(options.blend or 0, RESUME_BLEND)
      ParaAction.Stop(at.actor)
    end
  end, done)
end

function kinds.say(step, at, done)
  local seconds = step.seconds or 2 + 0.06 * select(2, step.text:gsub("[^\128-\191]", ""))
  add_leaf(at, function(ended)
    at.actor:Say(step.text, seconds)
    local timer = NPL.after(seconds, ended)
    return function()
      timer:cancel()
      at.actor:Say(nil)
    end
  end, done)
end

function kinds.walk(step, at, done)
  add_leaf(at, function(ended)
    at.actor:WalkTo(step.x, step.y, step.z)
    local stop = poll(at, function(actor) return not actor:IsWalking() end, ended)
    return function()
      stop()
      at.actor:Stop()
    end
  end, done)
end

function kinds.await(step, at, done)
  if step.test(at.actor) then return done() end
  add_leaf(at, function(ended) return poll(at, step.test, ended) end, done)
end

function kinds.sequence(step, at, done)
  local place = 0
  local function go_on()
    place = place + 1
    if place > #step.steps then return done() end
    return start(step.steps[place], at, go_on)
  end
  return go_on()
end

local function inner(at)
  return copy(at, {scope = {outer = at.scope}})
end

function kinds.parallel(step, at, done)
  local left, within = step.first and 1 or #step.steps, inner(at)
  if #step.steps == 0 then return done() end
  for _, each in ipairs(step.steps) do
    start(each, within, function()
      left = left - 1
      if left ~= 0 then return end
      within.scope.cancelled = true
      prune(at.run)
      return done()
    end)
  end
end

function kinds.times(step, at, done)
  local left, began = step.count or math.huge, nil
  local function again()
    if left < 1 then return done() end
    -- A round that takes no time would never let the world move.
    if not step.count and began == ParaWorld.Time() then return wait(at, TICK, again) end
    left, began = left - 1, ParaWorld.Time()
    return start(step.step, at, again)
  end
  return again()
end

function kinds.branch(step, at, done)
  if step.test(at.actor) then return start(step.yes, at, done) end
  return start(step.no, at, done)
end

function kinds.chance(step, at, done)
  local total, chosen = 0, nil
  for _, choice in ipairs(step.choices) do total = total + choice[1] end
  local lot = draw(at.run) * total
  for _, choice in ipairs(step.choices) do
    if lot >= 0 and choice[1] > 0 then chosen, lot = choice[2], lot - choice[1] end
  end
  return start(chosen, at, done)
end

function kinds.as(step, at, done)
  return start(step.step, copy(at, {actor = step.actor}), done)
end

function kinds.unless(step, at, done)
  local cut = false
  local function watch(actor)
    cut = step.test(actor)
    return cut
  end
  return kinds.parallel({first = true, steps = {{kind = "await", test = watch}, step.step or {}}}, at, function()
    return start(cut and step.instead, at, done)
  end)
end

function act.play(action, options) return {kind = "play", action = expect(action, "string", "action"), options = options} end
act.vary = act.play
function act.say(text, seconds) return {kind = "say", text = expect(text, "string", "text"), seconds = seconds} end
function act.walk(x, y, z) return {kind = "walk", x = expect(x, "number", "x"), y = expect(y, "number", "y"), z = expect(z, "number", "z")} end
function act.await(test) return {kind = "await", test = expect(test, "function", "test")} end
function act.sequence(steps) return {kind = "sequence", steps = expect(steps, "table", "steps")} end
function act.parallel(steps) return {kind = "parallel", steps = expect(steps, "table", "steps")} end
function act.first(steps) return {kind = "parallel", first = true, steps = expect(steps, "table", "steps")} end
function act.times(count, step) return {kind = "times", count = expect(count, "number", "count"), step = step} end
function act.loop(step) return {kind = "times", step = step} end
function act.branch(test, yes, no) return {kind = "branch", test = expect(test, "function", "test"), yes = yes, no = no} end
function act.as(actor, step) return {kind = "as", actor = expect(actor, "userdata", "obj"), step = step} end
function act.unless(test, step, instead) return {kind = "unless", test = expect(test, "function", "test"), step = step, instead = instead} end

function act.chance(choices)
  for _, choice in ipairs(expect(choices, "table", "choices")) do
    if type(choice) ~= "table" or type(choice[1]) ~= "number" or not (choice[1] >= 0) then
      error("each choice must be {weight, step}, with a weight of 0 or more", 2)
    end
  end
  return {kind = "chance", choices = choices}
end

local function leaves_of(run, layer)
  local list = {}
  for _, leaf in ipairs(run.leaves) do
    if leaf.at.layer == layer then list[#list + 1] = leaf end
  end
  return list
end

-- An interruption is a layer over the one that it has paused.
local function interrupt(run, step)
  local under = run.layer
  if run.scope.cancelled then return end
  under.paused, run.layer = true, {}
  for _, leaf in ipairs(leaves_of(run, under)) do halt(leaf) end
  start(step, {run = run, actor = run.actor, scope = run.scope, layer = run.layer}, function()
    under.paused, run.layer = false, under
    for _, leaf in ipairs(leaves_of(run, under)) do
      if not under.paused and not leaf.turn then begin(leaf) end
    end
  end)
end

function act.perform(actor, step, options)
  options = options or {}
  local run = {
    actor = expect(actor, "userdata", "obj"), id = actor.id, onend = options.onend, scope = {}, layer = {}, leaves = {},
    dice = dice_for(options.seed or math.random(MODULUS - 1)),
  }
  if not run.id then error("obj is an invalid object", 2) end
  local former = runs[run.id]
  runs[run.id] = run
  if former then finish(former, "interrupted") end

  -- It starts in an activation of its own, since a reload ignores what a top level repeats.
  local at = {run = run, actor = actor, scope = run.scope, layer = run.layer}
  wait(at, 0, function()
    serial = serial + 1
    run.serial, holders[run.id] = serial, serial
    start(step, at, function() finish(run, "finished") end)
  end)
  return {
    stop = function() finish(run, "stopped") end,
    interrupt = function(_, other) interrupt(run, other) end,
    running = function() return alive(at) end,
  }
end
