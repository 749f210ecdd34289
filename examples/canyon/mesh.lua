-- Runs as other players publish them: a folder of three files, which any node that has it can serve.
local board = NPL.load("board.lua")
local mesh = {}
local INTERFACE = "urn:paranode:example:CanyonRun"

local MANIFEST = 'name = "canyon-%s"\npublic = ["entry.npl"]\n\n[groups.entry]\nfiles = ["entry.npl"]\n'
local ENTRY = 'NPL.declare{implements = "' .. INTERFACE .. '", about = "A run of the canyon, in run.action."}\n'

function mesh.offer(pilot, action)
  ParaStore.Offer("paranode.toml", MANIFEST:format(pilot))
  ParaStore.Offer("entry.npl", ENTRY)
  ParaStore.Offer("run.action", action)
end

function mesh.fetch(link, tell)
  NPL.resolve(link, function(fixed, err, found)
    if not fixed then return tell(err == "missing" and "That is not a link." or "Nobody has that run now.") end
    -- The first twelve letters, of however many bytes.
    local name = found.world:gsub("^canyon%-", ""):match((".?[\128-\191]*"):rep(12))
    ParaAction.Load("para://" .. found.release .. "/run.action", function(loaded)
      local time, why = nil, loaded.error
      if loaded.action then time, why = board.enter(link:match("k51%w+") or found.release, name, loaded.action) end
      tell(time and ("%s joins the race, with %.2f s."):format(name, time) or ("%s is turned down: %s."):format(name, why))
    end)
  end)
end

function mesh.search(tell)
  NPL.find(INTERFACE, function(found)
    if #found == 0 then tell("No published runs were found.") end
    for _, link in ipairs(found) do mesh.fetch(link, tell) end
  end)
end

return mesh
