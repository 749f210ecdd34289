---@meta
-- Players, shared keys, the clock and talk: docs/players.md.

---A player's nid, or its avatar.
---@alias para.Who string|ParaObject

---The avatar is nil for a player that is out of sight. Hosted groups see every one.
---@alias para.Player {nid: string, nick: string, avatar?: ParaObject}

---Who is in the world, and what they share.
---@class ParaWorld
---The players, in the order in which this node learnt of them.
---@field GetPlayers fun(): para.Player[]
---One player, by nid, avatar or an object's id, or nil.
---@field GetPlayer fun(who: para.Who|integer): para.Player?
---The nick of a player, or of one who has yet to enter.
---@field GetNick fun(who: para.Who): string
---A player has entered. A neuron that assigns it also hears of those already there.
---@field onjoin? para.PlayerHandler
---A player has left.
---@field onleave? para.PlayerHandler
---For hosts: moves a player. Gives false if it is not there.
---@field Teleport fun(who: para.Who, x: number, y: number, z: number, facing?: number): boolean
---For hosts: with false, the player cannot walk. Gives false if it is not there.
---@field SetMovable fun(who: para.Who, movable: boolean): boolean
---For hosts: ends a player's visit, and tells it why.
---@field Kick fun(who: para.Who, reason?: string)
---For hosts: keeps a peer out.
---@field Ban fun(who: para.Who, reason?: string)
---For hosts: lets a peer in again.
---@field Unban fun(who: para.Who)
---For hosts: whether a peer is kept out.
---@field IsBanned fun(who: para.Who): boolean
---For hosts: nobody hears the player, until this is called with false.
---@field Mute fun(who: para.Who, on?: boolean)
---Writes a shared key, such as `"score/red"`. `nil` removes it. Only hosts write, unless `Allow` says more.
---@field Set fun(path: string, value: npl.Data?)
---A copy of a key's value, or nil.
---@field Get fun(path: string): any
---Removes the keys at and under a path.
---@field Clear fun(path: string)
---The names directly under a path, sorted.
---@field List fun(path?: string): string[]
---Fires for each key that is now set at or under a path, and then for each change.
---@field Watch fun(path: string, handler: fun(value: any, path: string)|npl.Address): para.Watch
---For hosts: which players may write at and under a path. `"own"` lets each write under `path/<its nid>`.
---@field Allow fun(path: string, who: "all"|"own"|"hosts"|para.Who|nil)
---The world's clock in seconds, which never goes back.
---@field Time fun(): number
---Speaks as the player, or from a host announces. Gives true, or false and why.
---@field Say fun(text: string, manner?: para.Manner, to?: para.Who): boolean, string?
---Someone has spoken. An announcement has no `nid` or `nick`.
---@field onchat? fun(msg: {nid?: string, player?: string, nick?: string, manner: para.Manner, text: string, to?: string})|npl.Address
ParaWorld = {}

---@alias para.PlayerHandler fun(msg: {nid: string, player: string, nick: string, avatar?: ParaObject})|npl.Address

---@alias para.Manner
---| "say" # Reaches players within 20 m.
---| "emote" # The same, as an action.
---| "whisper" # Reaches one player within 3 m.
---| "shout" # Reaches everyone.
---| "tell" # Reaches one player anywhere.
---| "announce" # From a host, to every player or to one.

---@class para.Watch
---Stops all but the events that are already queued.
---@field cancel fun(self: para.Watch)
