-- Rock, river, gates and sky. Gives the gates' objects.
local course = NPL.load("course.lua")

ParaTerrain.SetTileSize(100)
ParaTerrain.SetTiles(-1, -3, 24, 6, function(x, z)
  local y = course.ground(x, z)
  if y < 3.5 then return y, 0.62 + 0.06 * y, 0.66 + 0.02 * y, 0.38 + 0.04 * y end
  local band = math.sin(y / 4.5)
  return y, 0.88 + 0.08 * band, 0.47 + 0.13 * band + y / 900, 0.28 + 0.1 * band
end, {cells = 16})

local river = ParaScene.CreateMeshPhysicsObject("river", "builtin:plane")
river:SetPosition(1100, 0, 0)
river:SetScale(2400, 1, 400)
river:SetColor(0.15, 0.55, 0.62)
ParaScene.Attach(river)

-- Trees and boulders on the banks show the speed. A jet flies through them.
local function prop(shape, x, z, width, height, ...)
  local obj = ParaScene.CreateMeshPhysicsObject("", "builtin:" .. shape)
  obj:SetPosition(x, course.ground(x, z) - 0.5, z)
  obj:SetScale(width, height, width)
  obj:SetColor(...)
  ParaScene.Attach(obj)
end
for i = 1, 420 do
  local x, shade = 5 * i, i * 0.618 % 1
  local z = course.middle(x) + (i % 2 == 0 and 1 or -1) * (15 + i * 0.377 % 1 * 8)
  if i % 5 == 0 then
    prop("sphere", x, z, 2.5 + 2 * shade, 2 + shade, 0.72, 0.5, 0.38)
  else
    prop("cone", x, z, 2 + shade, 3 + 1.5 * shade, 0.16 + 0.12 * shade, 0.4 + 0.12 * shade, 0.2)
  end
end

ParaScene.SetSky{sun = {-0.6, 0.7, 0.25}, horizon = {0.98, 0.84, 0.7}, zenith = {0.25, 0.5, 0.85}, clouds = 0.3}
ParaScene.SetFog(800)

local rings = {}
for i, gate in ipairs(course.gates) do
  rings[i] = ParaScene.CreateMeshPhysicsObject("gate " .. i, "ring.obj")
  rings[i]:SetPosition(gate.x, gate.y, gate.z)
  rings[i]:SetFacing(course.heading(gate.x))
  rings[i]:SetScale(course.GATE_RADIUS)
  ParaScene.Attach(rings[i])
end
return rings
