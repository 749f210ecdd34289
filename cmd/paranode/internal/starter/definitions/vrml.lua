---@meta
-- Live VRML and X3D scenes: docs/vrml.md.

---@class ParaAsset
---Fetches a scene's file ahead of its use.
---@field LoadScene fun(name: string, path: string): para.Asset

---@class ParaScene
---Loads a VRML or X3D file as a live scene, and gives its root, which is already attached.
---@field LoadScene fun(name: string, path: para.Asset|string, options?: para.SceneOptions): ParaObject
---Builds a live scene from nodes written as tables, and gives its root.
---@field CreateScene fun(name: string, nodes: table[], options?: para.SceneOptions): ParaObject

---@class para.SceneOptions
---Runs when the scene is in place, or with `msg.error` if it cannot be.
---@field onready? para.Handler
---Runs for an Anchor to a `para://` link, in place of travelling there.
---@field onlink? para.Handler
---The file is the whole world: it sets the view and the sky.
---@field world? boolean

---@class ParaObject
---For a scene's root: runs a handler for each event of a node's field. `nil` removes it.
---@field On fun(self: ParaObject, node: string, field: string, handler: para.Handler?)
---For a scene's root: whether its nodes can be read and set yet.
---@field IsReady fun(self: ParaObject): boolean
---For a scene's root: reads a node's field.
---@field Get fun(self: ParaObject, node: string, field: string): any
---For a scene's root: sends a node's field an event.
---@field Set fun(self: ParaObject, node: string, field: string, value: npl.Data)
---For a scene's root: now, as its time fields have it.
---@field GetTime fun(self: ParaObject): number
---For a scene's root: its viewpoints.
---@field GetViewpoints fun(self: ParaObject): {name: string, description: string}[]
---For a scene's root: goes to a viewpoint, by name, description or place in the list.
---@field BindViewpoint fun(self: ParaObject, which: string|integer)
