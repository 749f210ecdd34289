---@meta
-- The names that scripts written for ParaEngine use: docs/reference.md.

---@class NPL
---Activates a neuron of this group before returning. Gives 1 if it is running already.
---@field call fun(addr: npl.Address, msg?: table): npl.Code
---Each period, runs the code of `"file;code"` with the caller's globals, and activates the file.
---@field SetTimer fun(id: integer, seconds: number, script: string)
---In milliseconds. With no period it fires once; a negative `due` pauses it.
---@field ChangeTimer fun(id: integer, due: number, period?: number)
---Ends a timer that `SetTimer` made.
---@field KillTimer fun(id: integer)

---Shared tables, classes and timers.
---@class commonlib
---The table at a path such as `"a.b"`, made if need be and shared within the group.
---@field gettable fun(path: string, root?: table): any
---Makes a class, or makes `class` one.
---@field inherit fun(base?: table|function, class?: table, ctor?: function): commonlib.Class
---The class of timers in milliseconds.
---@field Timer commonlib.Timer
---The same as `log`.
---@field log fun(format: any, ...: any)
---The same as `echo`.
---@field echo fun(value: any)
commonlib = {}

---@class commonlib.Class
---Makes an instance, of `fields` if given, and runs each `ctor` from the base down.
---@field new fun(self: commonlib.Class, fields?: table): any
---Whether this is of that class, or of one that inherits from it.
---@field isa fun(self: commonlib.Class, class: table): boolean
---Its class.
---@field class fun(self: commonlib.Class): commonlib.Class
---The class that it inherits from.
---@field superClass fun(self: commonlib.Class): commonlib.Class?
---@field [any] any

---@class commonlib.Timer
---Makes a timer that is not running yet.
---@field new fun(self: commonlib.Timer, fields?: {callbackFunc: fun(timer: commonlib.Timer)}): commonlib.Timer
---Starts it, in milliseconds. With no period it fires once, and with no arguments it stops.
---@field Change fun(self: commonlib.Timer, due?: number, period?: number)
---Whether it is running.
---@field IsEnabled fun(self: commonlib.Timer): boolean
---The milliseconds since it last fired, and no more than `most`.
---@field GetDelta fun(self: commonlib.Timer, most?: number): number

---ParaEngine's logger.
---@class LOG
---Writes a text or a format to the node's log.
---@field std fun(thread: any, level: string?, module: string?, format: any, ...: any)
LOG = {}

---Writes a text, a format or values to the node's log.
---@type fun(format: any, ...: any)
log = nil

---Writes a value to the node's log, with all that its tables hold.
---@type fun(value: any)
echo = nil
