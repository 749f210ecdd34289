-- A lighthouse on a small island, at dusk. Gives the function that lights its lamp, or puts it out.
local function prop(shape, x, y, z, width, height, depth, r, g, b)
  local obj = ParaScene.CreateMeshPhysicsObject("", "builtin:" .. shape)
  obj:SetPosition(x, y, z)
  obj:SetScale(width, height, depth)
  obj:SetColor(r, g, b)
  ParaScene.Attach(obj)
  return obj
end

ParaScene.SetSky{
  sun = {-0.7, 0.25, 0.6}, sunlight = {0.95, 0.62, 0.48}, ambient = {0.55, 0.55, 0.8},
  zenith = {0.1, 0.12, 0.32}, horizon = {0.8, 0.47, 0.45}, clouds = 0.25,
}
ParaScene.SetFog(260)
ParaScene.SetGroundVisible(false)
prop("plane", 0, -0.8, 0, 900, 1, 900, 0.12, 0.25, 0.45)
prop("cylinder", -3, -1, 0, 33, 0.6, 24, 0.85, 0.75, 0.55)
prop("cylinder", -3, -1, 0, 29, 1, 20, 0.33, 0.52, 0.3)
for i = 1, 14 do
  local size = 1.2 + i * 7 % 5 / 3
  prop("sphere", -3 + 16 * math.cos(i * 2.4), -1.2, 11.5 * math.sin(i * 2.4), size * 1.4, size, size, 0.42, 0.42, 0.47)
end
for i, at in ipairs{{-6, -6}, {-9, -4}, {-3, -7.5}, {-12, -3}} do
  prop("cylinder", at[1], 0, at[2], 0.3, 1, 0.3, 0.35, 0.25, 0.18)
  prop("cone", at[1], 0.8, at[2], 2.2, 3 + i % 3 * 0.6, 2.2, 0.15, 0.36, 0.25)
end
for i = 0, 9 do prop("cylinder", -13 + 1.4 * i, 0, 4 - 0.2 * i, 0.9, 0.03, 0.8, 0.65, 0.62, 0.58) end

for storey = 0, 4 do
  local width, white = 3.4 - 0.25 * storey, storey % 2 == 0
  prop("cylinder", 5, 1.7 * storey, -3, width, 1.7, width, 0.92, white and 0.9 or 0.22, white and 0.85 or 0.2)
end
prop("box", 4, 0, -1.65, 0.8, 1.5, 0.2, 0.3, 0.2, 0.15):SetFacing(-0.63)
prop("cylinder", 5, 8.5, -3, 3.2, 0.2, 3.2, 0.2, 0.2, 0.25)
prop("cylinder", 5, 8.7, -3, 1.9, 1.5, 1.9, 0.8, 0.9, 1):SetTransparency(0.7)
prop("cone", 5, 10.2, -3, 2.8, 1.2, 2.8, 0.75, 0.2, 0.18)
for _, at in ipairs{{2.35, 1.5}, {2.9, 0.9}} do
  prop("cylinder", at[1], 0, at[2], 0.65, 0.9, 0.65, 0.55, 0.38, 0.24)
  for hoop = 1, 2 do prop("cylinder", at[1], 0.45 * hoop - 0.26, at[2], 0.68, 0.06, 0.68, 0.2, 0.2, 0.25) end
end

local boat = prop("sphere", 0, 0, 0, 5, 1.2, 1.8, 0.5, 0.3, 0.2)
prop("cylinder", 0, 0, 0, 0.12, 4.6, 0.12, 0.35, 0.25, 0.18):AttachTo(boat, 0.5, 1, 0)
prop("cone", 0, 0, 0, 3, 4, 0.1, 1, 0.95, 0.85):AttachTo(boat, 0.5, 1.5, 0)
-- It sails home once it has a light to steer by. An action can be written as well as played.
local VOYAGE = [[
timer  xpos  ypos  zpos  yrot
0      70    -1.3  -42   -120
240    26    -1.3  -9    -105
400    17    -1.3  2     -80
]]

local lamp = prop("sphere", 5, 9, -3, 0.7, 0.7, 0.7, 1, 0.95, 0.7)
return function(lit)
  boat:SetPosition(0, -50, 0)
  if lit then ParaAction.Play(boat, VOYAGE) else ParaAction.Stop(boat) end
  lamp:SetLight(lit and {color = {1, 0.85, 0.5}, intensity = 4, range = 35, offset = {-2, 1, 2}} or nil)
  lamp:SetParticles(lit and {rate = 30, life = 1, spread = 0.3, size = 2, endsize = 7, alpha = 0.3, color = {1, 0.8, 0.4}, glow = true} or nil)
end
