---@meta
-- Declared inputs and outputs, and finding strangers' neurons: docs/ontology.md.

---@class NPL
---Says what this neuron takes and gives: once, at the top level, with a literal table. Its inputs are then checked for it.
---@field declare fun(declaration: npl.Declaration)
---Looks for public neurons that implement an interface, and calls `fn` exactly once with their addresses.
---@field find fun(interface: string, fn: fun(found: npl.Address[], err: string?, details: table<npl.Address, {world: string, about: string}>))

---@class npl.Request
---What it does, for people.
---@field about? string
---An IRI for what it is.
---@field means? string
---The fields of its messages.
---@field inputs? table<string, npl.Field>
---The fields of its replies.
---@field outputs? table<string, npl.Field>

---@class npl.Declaration: npl.Request
---The IRIs of the interfaces by which others can find it.
---@field implements? string|string[]
---Refuses fields that are not declared.
---@field closed? boolean
---The kinds of message that it takes, by name.
---@field requests? table<string, npl.Request>
---The field of `msg` that picks the request, `"request"` by default.
---@field by? string

---@alias npl.Type "string"|"number"|"integer"|"boolean"|"table"|"list"|"any"

---@alias npl.Field npl.Type|npl.FieldOptions

---@class npl.FieldOptions
---What kind of value it holds.
---@field type? npl.Type
---Whether it must be there.
---@field required? boolean
---What it is, for people.
---@field about? string
---An IRI for what it is.
---@field means? string
---The least that it may be.
---@field min? number
---The most that it may be.
---@field max? number
---The only values that it may have.
---@field choices? (string|number|boolean)[]
---What a list's items are.
---@field of? npl.Field
---What a table holds.
---@field fields? table<string, npl.Field>
---Refuses fields of the table that are not declared.
---@field closed? boolean
