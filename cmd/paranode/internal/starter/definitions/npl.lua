---@meta
-- Neurons, messages, timers, libraries and guests: docs/reference.md.

---`[nid:]path[@namespace]`, or a link. The path is from the namespace's root, or from this file with `./`.
---@alias npl.Address string

---What a message can hold.
---@alias npl.Data boolean|number|string|table

---@alias npl.Code
---| 0 # Queued.
---| 1 # The message is not data or is too large, or the neuron is suspended.
---| 3 # Too much is waiting for that neuron.
---| 6 # There is no such neuron.
---| 8 # It is not public.
---| 10 # The namespace or the node cannot be found.

---@class npl.Message
---The sending node, from the authenticated connection.
---@field nid string
---The namespace whose script sent it, as that node says.
---@field namespace? string
---@field [any] any

---The message or event of the running activation.
---@type npl.Message
msg = nil

---The latest value of each field that this neuron has received.
---@type table<any, any>
input = nil

---The runtime of neurons.
---@class NPL
---Sets the function that takes this neuron's messages.
---@field this fun(fn: fun(msg: npl.Message))
---Queues a copy of a message, and returns at once.
---@field activate fun(addr: npl.Address, msg?: table): npl.Code
---Sends a message, and later calls `fn` exactly once with the reply or an error, within 10 s by default.
---@field ask fun(addr: npl.Address, msg: table?, fn: fun(reply: any, err: string?, detail: string?), seconds?: number): npl.Code
---Answers the ask. Gives 0, 1 if nobody is waiting, or 3 if the queue is full.
---@field reply fun(reply?: table): integer
---Whether someone is waiting for a reply.
---@field asked fun(): boolean
---Runs `fn` once every field has arrived, in any messages, since it last ran.
---@field when fun(fields: string[], fn: fun(input: table<any, any>))
---This node's peer ID.
---@field nid fun(): string
---This namespace's name.
---@field namespace fun(): string
---After so many seconds, runs a function or sends a message. A timer with a message survives a restart.
---@field after fun(seconds: number, what: fun()|npl.Address, msg?: table): npl.Timer
---Every so many seconds, runs a function or sends a message. A timer with a message survives a restart.
---@field every fun(seconds: number, what: fun()|npl.Address, msg?: table): npl.Timer
---At the top level: has a function reshape the state that older code left. The version may be left out.
---@field migrate fun(version: integer|fun(oldVersion: integer), fn?: fun(oldVersion: integer))
---Runs a file once for the group, and gives what it exported or returned.
---@field load (fun(addr: "builtin:patterns"): npl.Patterns)|(fun(addr: npl.Address): any)
---Sets what `NPL.load` gives for this file, and returns it. With no argument it makes a table.
---@field export fun(exported?: any): any
---Runs someone else's file in a VM of its own, with only these globals. Gives the guest, or nil and the error.
---@field guest fun(addr: npl.Address, globals?: table<string, any>, options?: npl.GuestOptions): npl.Guest?, string?
---Calls `fn` exactly once with a link that names the release to which this one leads now.
---@field resolve fun(link: string, fn: fun(fixed: string?, err: string?, details: {world: string, release: string}?))
---In a hosted group, gives text that holds a table, signed in the namespace's name. Otherwise nil and the reason.
---@field sign fun(claims: table): string?, string?
---Gives a token's table, the name that signed it and the group, or nil and the reason.
---@field verify fun(token: string, namespace?: string): table?, string, string?
NPL = {}

---@class npl.Timer
---Stops the timer.
---@field cancel fun(self: npl.Timer)

---@class npl.Guest
---Calls the guest's global function. Like `pcall`, gives true and the results, or false and the error.
---@field call fun(self: npl.Guest, name: string, ...: any): boolean, ...
---Frees the guest now.
---@field close fun(self: npl.Guest)

---@class npl.GuestOptions
---For each call. The default is a tenth of an activation's.
---@field instructions? integer
---In bytes, reserved from the group's. The default is 8 MiB.
---@field memory? integer
---Starts its `math.random`.
---@field seed? integer
---Built-in libraries that run inside it, by the globals that hold them.
---@field libraries? table<string, string>
