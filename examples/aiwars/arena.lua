-- Shows a battle. Nothing here changes one.
local rules = NPL.load("rules.lua")
local arena = {}
local COLORS = {{1, 0.35, 0.25}, {0.3, 0.65, 1}, {0.45, 0.95, 0.4}, {1, 0.85, 0.25}}

local function shape(kind, width, height, depth, color, mount, x, y, z)
  local obj = ParaScene.CreateMeshPhysicsObject("", "builtin:" .. kind)
  obj:SetScale(width, height, depth)
  obj:SetColor(unpack(color))
  obj:SetPosition(x or 0, y or 0, z or 0)
  ParaScene.Attach(obj)
  if mount then obj:AttachTo(mount, x, y, z) end
  return obj
end

ParaScene.SetSky{sun = {-0.4, 0.8, 0.5}, ambient = {0.7, 0.7, 0.95}, zenith = {0.03, 0.03, 0.1}, horizon = {0.12, 0.1, 0.24}, clouds = 0}
ParaScene.SetGroundVisible(false)
ParaScene.GetPlayer():SetTransparency(1)
ParaScene.GetPlayer():SetPosition(0, 0, 30)
ParaUI.SetControls{walk = false, camera = false}
ParaCamera.SetEyePos(1.5, 13, 19)
ParaCamera.SetLookAtPos(1.5, -1, 1.5)
for i, ring in ipairs{{2.2, {0.14, 0.15, 0.22}}, {2.02, {0.2, 0.85, 0.95}}, {1.98, {0.27, 0.29, 0.38}}, {1.1, {0.33, 0.35, 0.45}}, {0.3, {0.27, 0.29, 0.38}}} do
  shape("cylinder", ring[1] * rules.RADIUS, 1, ring[1] * rules.RADIUS, ring[2], nil, 0, 0.02 * i - 1.1, 0)
end
for i = 1, 16 do
  local x, z = 1.06 * rules.RADIUS * math.cos(i * math.pi / 8), 1.06 * rules.RADIUS * math.sin(i * math.pi / 8)
  shape("cylinder", 0.4, 1, 0.4, {0.3, 0.32, 0.42}, nil, x, -0.1, z)
  shape("sphere", 0.45, 0.45, 0.45, {0.4, 1, 1}, nil, x, 0.85, z)
end

-- Lines on the floor, and a ring of towers in the dark.
for i = 1, 12 do
  local angle = i * math.pi / 6
  shape("box", 0.43 * rules.RADIUS, 0.01, 0.07, {0.22, 0.5, 0.62}, nil, 0.77 * rules.RADIUS * math.cos(angle), -0.035, -0.77 * rules.RADIUS * math.sin(angle)):SetFacing(angle)
end
for i = 1, 44 do
  local angle, out, top = math.pi * (i / 28 - 0.3), rules.RADIUS * (1.55 + i % 3 * 0.4), -5 + i * 7 % 5 * 0.9
  local x, z = out * math.cos(angle), -out * math.sin(angle)
  shape("box", 2.2, 40, 2.2, {0.2, 0.19, 0.36}, nil, x, top - 40, z):SetFacing(angle)
  shape("box", 2.3, 0.12, 2.3, i % 4 == 0 and {1, 0.4, 0.75} or {0.25, 0.6, 0.85}, nil, x, top - 0.6, z):SetFacing(angle)
end

local banner = ParaUI.CreateUIObject("text", "banner", "_ctt", 0, 16, 560, 0)
banner.font, banner.fontsize, banner.textalign, banner.color = "builtin:bold", 40, "center", "#fff"
banner:AttachToRoot()

local figures = {}
bolts, smoking, since = {}, {}, 0
for i, color in ipairs(COLORS) do
  local body, dark = shape("cylinder", 1.3, 1.1, 1.3, color), {0.12, 0.12, 0.16}
  local figure = {body = body, shield = shape("sphere", 2.6, 2.6, 2.6, color, body, 0, -0.4, 0)}
  shape("sphere", 1.15, 1.15, 1.15, {0.92, 0.92, 0.95}, body, 0, 0.6, 0)
  shape("box", 0.3, 0.2, 0.6, dark, body, 0.42, 1.3, 0)
  shape("box", 1.1, 0.22, 0.22, dark, body, 0.8, 0.7, 0)
  for side = -1, 1, 2 do shape("box", 1.5, 0.45, 0.35, dark, body, 0, 0, 0.7 * side) end
  body:SetLight{color = color, range = 5, offset = {0, 2, 0}}
  body:SetPosition(0, -500, 0)
  figure.trough = ParaUI.CreateUIObject("container", "trough " .. i, "_lt", 12, 34 * i - 2, 8 * rules.HEALTH, 8)
  figure.trough.background = "#00000090"
  figure.trough:AttachToRoot()
  figure.bar = ParaUI.CreateUIObject("container", "bar " .. i, "_lt", 12, 34 * i - 2, 0, 8)
  figure.label = ParaUI.CreateUIObject("text", "label " .. i, "_lt", 12, 34 * i - 24, 0, 0)
  figure.bar.background, figure.label.color = color, "#fff"
  figure.bar:AttachToRoot()
  figure.label:AttachToRoot()
  figures[i] = figure
end

-- Things glide to where the last round left them.
local function glide(obj, to, y, share)
  local x, _, z = obj:GetPosition()
  obj:SetPosition(x + (to.x - x) * share, y, z + (to.z - z) * share)
end

ParaScene.GetPlayer().onframemove = function()
  local share = 1 / math.max(1, rules.ROUND * 40 - since)
  since = since + 1
  for i, droid in ipairs(shown and shown.droids or {}) do glide(figures[i].body, droid, droid.out and -0.9 or 0, share) end
  for bolt, obj in pairs(bolts) do glide(obj, bolt, 0.7, share) end
end

function arena.show(battle)
  local flying, color = {}, {}
  for i, figure in ipairs(figures) do
    local droid = battle.droids[i]
    figure.label.text = droid and ("%s  %d"):format(droid.name, droid.health) or ""
    figure.bar.width, figure.trough.visible = droid and 8 * droid.health or 0, droid ~= nil
    if battle ~= shown then
      figure.body:SetPosition(droid and droid.x or 0, droid and 0 or -500, droid and droid.z or 0)
      figure.body:SetParticles(nil)
      smoking[i] = false
    end
    if droid then
      color[droid] = COLORS[i]
      figure.body:SetFacing(math.atan2(-droid.dz, droid.dx))
      figure.shield:SetTransparency(droid.move == "shield" and not droid.out and 0.6 or 1)
      if droid.out and not smoking[i] then
        smoking[i] = true
        figure.body:SetParticles{rate = 14, life = 2, offset = {0, 1.6, 0}, velocity = {0, 1.4, 0}, spread = 0.3, size = 0.6, endsize = 1.8, alpha = 0.5, color = {0.6, 0.6, 0.65}}
      elseif droid.struck == battle.round and not droid.out then
        figure.body:SetParticles{burst = 30, life = 0.5, offset = {0, 1, 0}, spread = 5, color = {1, 0.75, 0.3}, glow = true}
      end
    end
  end
  for _, bolt in ipairs(battle.result and {} or battle.bolts) do
    flying[bolt], bolts[bolt] = bolts[bolt], nil
    if not flying[bolt] then
      flying[bolt] = shape("sphere", 0.3, 0.3, 0.3, color[bolt.from], nil, bolt.from.x, 0.7, bolt.from.z)
      flying[bolt]:SetFacing(math.atan2(-bolt.dz, bolt.dx))
      flying[bolt]:SetParticles{rate = 120, life = 0.2, velocity = {-9, 0, 0}, spread = 0.4, size = 0.7, endsize = 0.1, color = color[bolt.from], glow = true}
    end
  end
  for _, spent in pairs(bolts) do ParaScene.Delete(spent) end
  bolts, shown, since, banner.text = flying, battle, 0, battle.result or ""
end

return arena
