-- The runs that have been timed, fastest first, and the ghosts that fly them.
local referee = NPL.load("referee.lua")
local board = {runs = {}}
local PLACES = 8
local COLORS = {{1, 0.42, 0.36}, {0.4, 0.9, 0.4}, {1, 0.85, 0.2}, {0.85, 0.45, 1}, {1, 1, 1}, {0.3, 1, 0.9}, {1, 0.6, 0.2}, {1, 0.5, 0.7}}

local panel = ParaUI.CreateUIObject("container", "board", "_lt", 12, 12, 230, 30)
panel.background, panel.radius = "#201008b0", 8
panel:AttachToRoot()
for place, color in ipairs(COLORS) do
  local line = ParaUI.CreateUIObject("text", "place " .. place, "_lt", 10, 20 * place - 14, 0, 0)
  line.font, line.fontsize, line.color = "builtin:mono", 14, color
  panel:AddChild(line)
end

-- A later run from the same source replaces the earlier. Gives its time, or nil and the reason.
function board.enter(source, name, action)
  local time, why = referee.time(action)
  if not time then return nil, why end
  local entered = {source = source, name = name, time = time, action = action}
  local runs = {entered}
  for _, run in ipairs(board.runs) do
    if run.source ~= source then runs[#runs + 1] = run end
  end
  table.sort(runs, function(a, b) return a.time < b.time or a.time == b.time and a.source < b.source end)
  if runs[PLACES + 1] == entered then return nil, ("%.2f s is not among the %d fastest"):format(time, PLACES) end
  runs[PLACES + 1] = nil
  for place, run in ipairs(runs) do ParaUI.GetUIObject("place " .. place).text = ("%d %6.2f  %s"):format(place, run.time, run.name) end
  board.runs, panel.height = runs, 12 + 20 * #runs
  return time
end

function board.launch()
  for place, run in ipairs(board.runs) do
    local ghost = ParaScene.CreateMeshPhysicsObject("ghost " .. place, "jet.obj")
    ghost:SetScale(0.5)
    ghost:SetColor(unpack(COLORS[place]))
    ghost:SetTransparency(run.source == "mine" and 0.6 or 0)
    ghost:SetHeadOnText(run.name)
    ghost:SetParticles{rate = 160, life = 0.35, offset = {-2.6, 0, 0}, spread = 0.3, size = 0.6, endsize = 0.9, alpha = 0.3, color = COLORS[place]}
    ParaScene.Attach(ghost)
    ParaAction.Play(ghost, run.action)
  end
end

return board
