---@meta
-- Portals and worlds side by side: docs/travel.md.

---@class ParaObject
---Makes its body a portal to a link, such as `"tower?at=roof"`, or with `nil` not.
---@field SetPortal fun(self: ParaObject, link: string?)
---The link as it was given.
---@field GetPortal fun(self: ParaObject): string?

---@class ParaWorld
---Sends the player to a link, and returns at once.
---@field Travel fun(link: string)
---Sends the player back to the last world.
---@field Back fun()
---Leaves a rectangle to another world, or with `nil` takes it back.
---@field SetNeighbor fun(name: string, land: {link: string, area: para.Area, outside?: boolean, origin?: para.Point}?)
---The player is in place, from the world `msg.from`, at the beacon `msg.at`.
---@field onarrive? fun(msg: {from?: string, at?: string})|npl.Address
---The player has left for the world `msg.to`.
---@field ondepart? fun(msg: {to: string})|npl.Address
