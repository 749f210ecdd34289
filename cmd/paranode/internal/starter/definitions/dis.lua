---@meta
-- A hosted group's part in a DIS exercise: docs/dis.md.

---The shots and collisions of an exercise, for a hosted group.
---@class ParaDIS
---Whether a gateway is bringing in an exercise's entities.
---@field IsConnected fun(): boolean
---Gives an outside entity a model, and the size of the box that characters collide with.
---@field SetModel fun(obj: ParaObject, asset: para.Model, sx?: number, sy?: number, sz?: number)
---Tells the exercise that an object has fired, and gives the shot's number.
---@field Fire fun(obj: ParaObject, options?: para.FireOptions): integer
---Tells the exercise that an object's munition has gone off.
---@field Detonate fun(obj: ParaObject, options?: para.DetonateOptions): integer
---Tells the exercise that an object has hit something.
---@field Collide fun(obj: ParaObject, options?: para.CollideOptions): integer
---Another simulation's entity has fired.
---@field onfire? para.ExerciseHandler
---Its munition has gone off.
---@field ondetonation? para.ExerciseHandler
---It has hit something.
---@field oncollision? para.ExerciseHandler
ParaDIS = {}

---@class para.EventOptions
---What is shot at, or hit.
---@field target? ParaObject
---Where it happens.
---@field position? para.Point
---In metres a second.
---@field velocity? para.Point

---@class para.FireOptions: para.EventOptions
---A DIS type, such as "2.1.0.2".
---@field munition? string

---@class para.DetonateOptions: para.FireOptions
---The number that `Fire` gave.
---@field shot? integer
---A name, or the standard's number.
---@field result? "other"|"hit"|"near hit"|"ground hit"|"near ground"|"burst"|"dud"|integer

---@class para.CollideOptions: para.EventOptions
---In kilograms.
---@field mass? number

---@alias para.ExerciseHandler fun(msg: {object?: integer, other?: integer, from?: string, to?: string, x: number, y: number, z: number, vx: number, vy: number, vz: number, shot?: string, munition?: string, result?: string|integer, mass?: number})|npl.Address
