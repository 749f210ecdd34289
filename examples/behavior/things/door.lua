-- Opens while a player is near. Every copy knows who is, but only the owner acts.
local near = {}

local function update()
  if self:IsGhost() then return end
  local open = next(near) ~= nil
  self:SetTrigger(open) -- which lets characters through
  self:SetTransparency(open and 0.8 or 0)
  self:SetField("open", open or nil)
end

function onstart() self:SetPerceptiveRadius(4) end

function onperceived(msg)
  near[msg.other] = msg.nid
  update()
end

function onlost(msg)
  near[msg.other] = nil
  update()
end

function onfield(msg)
  if self:IsGhost() then print(msg.value and "the door opens" or "the door shuts") end
end
