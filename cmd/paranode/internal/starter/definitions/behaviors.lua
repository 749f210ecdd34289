---@meta
-- Neurons that objects carry: docs/behaviors.md.

---@class ParaObject
---Gives it a neuron that runs wherever the object is. `nil` takes that away.
---@field SetBehavior fun(self: ParaObject, addr: npl.Address?)
---The path or link of its behaviour.
---@field GetBehavior fun(self: ParaObject): string?

---@class para.Self: para.Body
---Whether this copy's group moves the object now.
---@field IsOwner fun(self: para.Self): boolean
---Whether this copy's group made the object.
---@field IsMaker fun(self: para.Self): boolean

---In a behaviour only: the object that carries it.
---@type para.Self
self = nil
