---@meta
-- What the editor saves: docs/editor.md.

---A layer over the scene that scripts build. Only the top level of `edits.npl` can call it.
---@class ParaEdit
---Puts a model in the scene.
---@field Place fun(edit: para.PlaceEdit)
---Changes a named object that a script makes, whenever it makes it.
---@field Change fun(edit: para.ChangeEdit)
---Takes such an object out of the scene. Scripts can still use it.
---@field Remove fun(edit: {neuron: string, name: string})
---Raises the ground by `amount` at each point `{x, z}`.
---@field Raise fun(stroke: {radius: number, amount: number, at: number[][]})
---Lowers the ground by `amount` at each point `{x, z}`.
---@field Lower fun(stroke: {radius: number, amount: number, at: number[][]})
---Levels the ground to `height` at each point `{x, z}`.
---@field Flatten fun(stroke: {radius: number, height: number, at: number[][]})
---Draws the ground towards a plane at each point `{x, z, height, slope along X, slope along Z}`.
---@field Smooth fun(stroke: {radius: number, at: number[][]})
ParaEdit = {}

---@class para.Edit
---The object's name.
---@field name string
---The middle of its base.
---@field position? number[]
---Its turn about Y, in radians.
---@field facing? number
---One number, or one for each axis.
---@field scale? number|number[]
---Red, green and blue, from 0 to 1.
---@field color? number[]
---Whether it stops characters.
---@field solid? boolean
---The neuron that a click activates, or "" for none.
---@field onclick? string
---The behaviour that it carries, or "" for none.
---@field behavior? string

---@class para.PlaceEdit: para.Edit
---A model's path, or a built-in shape.
---@field model string

---@class para.ChangeEdit: para.Edit
---The path of the neuron that makes the object.
---@field neuron string
