-- The host's copy lends the ball to a player who comes near. That player's copy
-- throws it at a touch or a click, with no lag, and gives it back when it lands.
local function land()
  if not self:IsStanding() then return end
  onframemove = nil
  print("the ball lands")
  self:SetField("throws", (self:GetField("throws") or 0) + 1)
  self:Return()
end

local function mayThrow(msg) return msg.player and self:IsOwner() and not onframemove end

local function throw(msg)
  if not mayThrow(msg) then return end
  local x, _, z = self:GetPosition()
  local away = math.atan2(z - msg.otherz, x - msg.otherx)
  self:SetVelocity(8 * math.cos(away), 6, 8 * math.sin(away))
  print("the ball flies")
  onframemove = land
end

onclick, oncollision = throw, throw

function onstart() self:SetPerceptiveRadius(4) end

function onperceived(msg)
  if msg.nid and self:IsMaker() and self:IsOwner() then self:Lend(msg.nid) end
end

function onlost(msg)
  if mayThrow(msg) then self:Return() end
end

function onowner()
  if self:IsGhost() then onframemove = nil end
end
