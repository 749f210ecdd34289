-- Droids as files: running one as a guest, and writing the folder that its trainer publishes.
local decisions = NPL.load("builtin:decisions")
local fighters = {INTERFACE = "urn:paranode:example:Droid"}

local BUDGET = {instructions = 1000000, memory = 4 * 2 ^ 20, libraries = {decisions = "builtin:decisions"}}

-- The first so many letters, of up to four bytes each.
local function line(text, most) return text:sub(1, 4 * most):gsub("%c", " "):match((".?[\128-\191]*"):rep(most)) end

-- An error without its place, which depends on where the file came from.
local function fault(err) return err:match("^%S+:%d+: (.*)") end

-- Gives a fighter for the rules, or nil and the reason if the file cannot be had. That is
-- no forfeit, since another node might have it.
function fighters.open(address, unnamed, globals)
  local guest, err = NPL.guest(address, globals or {}, BUDGET)
  if not guest and not fault(err) then return nil, err end
  local function call(...)
    if not guest then return nil, line(fault(err), 80) end
    local ok, result = guest:call(...)
    if ok then return result end
    return nil, line(fault(result) or "it gives no answer", 80)
  end
  local name = call("name")
  return {
    name = type(name) == "string" and name ~= "" and line(name, 24) or unnamed,
    think = function(situation) return call("think", situation) end,
    close = function() return guest and guest:close() end,
  }
end

local MANIFEST = 'name = "droid-%s"\npublic = ["entry.npl"]\n\n[groups.entry]\nfiles = ["entry.npl"]\n'
local ENTRY = 'NPL.declare{implements = "' .. fighters.INTERFACE .. '", about = "A droid for AI Wars, in droid.lua."}\n'
local CODE = [[
-- A droid for AI Wars. Its brain is what its trainer did in each situation.
function name() return "%s" end
function think(situation) return (decisions.choose(brain, situation)) end

]]

function fighters.offer(name, brain)
  ParaStore.Offer("paranode.toml", MANIFEST:format(name))
  ParaStore.Offer("entry.npl", ENTRY)
  ParaStore.Offer("droid.lua", CODE:format(name) .. decisions.export(brain, "brain"))
end

return fighters
