---@meta
-- What the sandbox has of Lua's os, in place of the language server's own: docs/lua.md.

---The group's clock, which may be virtual. The time zone is UTC.
---@class os
---The seconds since the group started.
---@field clock fun(): number
---A time, or now, as text, or as a table if the format is `"*t"`.
---@field date fun(format?: string, time?: number): any
---The seconds from `earlier` to `later`.
---@field difftime fun(later: number, earlier?: number): number
---The seconds since 1970, now or at that date.
---@field time fun(date?: {year: integer, month: integer, day: integer, hour?: integer, min?: integer, sec?: integer}): integer
os = {}
