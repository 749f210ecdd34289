-- Ready-made neurons: NPL.load("builtin:patterns"). Each call sets up the
-- neuron that makes it. State is kept in a table that the neuron passes in, so
-- that it can be one of the neuron's globals.
local patterns = NPL.export({})

local TICK = 1 / 40
local MAX_MEMBERS, MAX_BYTES, MAX_ROUNDS, MAX_NAME = 1024, 8 * 2 ^ 20, 1000, 256

local function refuse(why)
  NPL.reply({error = why})
end

local function is_name(value)
  return type(value) == "string" and #value <= MAX_NAME
end

local function index_of(list, wanted)
  for i, value in ipairs(list) do
    if value == wanted then return i end
  end
end

-- A broadcast portal repeats each message to all who have joined it.
function patterns.portal(members)
  members = members or {}
  local checking = {}

  local function leave(member)
    local place = index_of(members, member)
    if place then table.remove(members, place) end
  end

  -- One message at a time to each member is an ask, to learn if it has gone.
  local function tell(member, msg)
    if checking[member] then return NPL.activate(member, msg) end
    checking[member] = true
    NPL.ask(member, msg, function(_, err)
      checking[member] = nil
      if err == "unreachable" or err == "missing" or err == "denied" then leave(member) end
    end)
  end

  NPL.this(function(msg)
    local path = msg.join or msg.leave
    if path == nil then
      msg.from = msg.nid
      for _, member in ipairs(members) do tell(member, msg) end
      return NPL.reply({members = #members})
    end
    if not is_name(path) or path:find("[:@]") or not msg.namespace then
      return refuse("join and leave take the path of one of the sender's neurons")
    end
    -- Built from the runtime's stamps, so nobody can sign anyone else up.
    local member = msg.nid .. ":" .. path .. "@" .. msg.namespace
    if msg.leave then
      leave(member)
    elseif not index_of(members, member) then
      if #members >= MAX_MEMBERS then return refuse("the portal is full") end
      members[#members + 1] = member
    end
    NPL.reply({members = #members})
  end)
  return members
end

local function pack(...)
  return {n = select("#", ...), ...}
end

-- A remote-call agent offers a table of functions to patterns.proxy.
function patterns.agent(methods)
  NPL.this(function(msg)
    local method, args = methods[msg.call], msg.args or {}
    if type(method) ~= "function" or type(args) ~= "table" then return refuse("no such call") end
    NPL.reply({results = pack(method(unpack(args, 1, args.n)))})
  end)
end

-- proxy.name(args..., fn) calls an agent, and then fn(err, results...).
function patterns.proxy(address)
  return setmetatable({}, {__index = function(_, name)
    return function(...)
      local args = pack(...)
      local fn = args[args.n]
      if type(fn) ~= "function" then
        return NPL.activate(address, {call = name, args = args})
      end
      args[args.n], args.n = nil, args.n - 1
      NPL.ask(address, {call = name, args = args}, function(reply, err)
        if not reply or type(reply.results) ~= "table" then return fn(err or reply.error or "failed") end
        fn(nil, unpack(reply.results, 1, reply.results.n))
      end)
    end
  end})
end

-- Roughly what a value takes of the group's memory.
local function weigh(value)
  if type(value) ~= "table" then return value == nil and 0 or 200 + (type(value) == "string" and #value or 0) end
  local bytes = 900
  for key, inner in pairs(value) do bytes = bytes + weigh(key) + weigh(inner) end
  return bytes
end

-- A memory block keeps values by name: {set = name, value = v} and {get = name}.
function patterns.memory(cells)
  cells = cells or {}
  local used = 0
  for _, value in pairs(cells) do used = used + weigh(value) end
  NPL.this(function(msg)
    local name = msg.set or msg.get
    if not is_name(name) then return refuse("set and get take a name") end
    if msg.set then
      local change = weigh(msg.value) - weigh(cells[name])
      if change > 0 and used + change > MAX_BYTES then return refuse("the memory is full") end
      cells[name], used = msg.value, used + change
    end
    NPL.reply({value = cells[name]})
  end)
  return cells
end

-- A router passes each message to routes[msg[field]], and the reply back.
function patterns.router(field, routes, default)
  NPL.this(function(msg)
    local address = routes[msg[field]] or default
    if not address then return refuse("no route") end
    msg.from = msg.nid
    if not NPL.asked() then return NPL.activate(address, msg) end
    NPL.ask(address, msg, function(reply, err) NPL.reply(reply or {error = err}) end)
  end)
end

-- A feedback circuit drives another neuron towards the goal in a message.
-- control(goal, output) returns the next thing to ask it, or nil when settled.
function patterns.feedback(address, control)
  NPL.this(function(goal)
    local rounds = 0
    local function feed(output, err)
      if err then return refuse(err) end
      local command = control(goal, output)
      if not command then return NPL.reply({output = output, rounds = rounds}) end
      if rounds == MAX_ROUNDS then return refuse("it did not settle") end
      rounds = rounds + 1
      NPL.ask(address, command, feed)
    end
    feed(nil)
  end)
end

-- A cinematic sequence takes its steps in turn. A number waits that many
-- seconds, a string waits for a message with that field, and a function is
-- called, and again each tick for as long as it returns false.
function patterns.sequence(steps)
  local place, cues, awaited = 1, {}, nil
  local function play()
    while steps[place] do
      local step = steps[place]
      if type(step) == "number" then
        place = place + 1
        return NPL.after(step, play)
      elseif type(step) == "string" then
        if cues[step] == 0 then
          awaited = step
          return
        end
        cues[step] = cues[step] - 1
      elseif step() == false then
        return NPL.after(TICK, play)
      end
      place = place + 1
    end
  end
  for _, step in ipairs(steps) do
    if type(step) == "string" then cues[step] = 0 end
  end
  NPL.this(function(msg)
    for cue, count in pairs(cues) do
      if msg[cue] ~= nil then cues[cue] = count + 1 end
    end
    if awaited and cues[awaited] > 0 then
      awaited = nil
      play()
    end
  end)
  NPL.after(0, play)
end
