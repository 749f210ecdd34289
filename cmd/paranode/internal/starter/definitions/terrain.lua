---@meta
-- Terrain and paging: docs/host-api.md.

---A function that gives a height and perhaps r, g, b; rows of heights; or the path of a height map.
---@alias para.Heights (fun(x: number, z: number): number, number?, number?, number?)|number[][]|string

---A grid of square tiles. Tile `i, j` has its corner at `x = i * size`, `z = j * size`.
---@class ParaTerrain
---Sets a tile's side, before there are tiles or paging.
---@field SetTileSize fun(size: number)
---A tile's side, which is 64 m at first.
---@field GetTileSize fun(): number
---Adds or replaces a tile.
---@field SetTile fun(i: integer, j: integer, source: para.Heights, options?: para.TileOptions)
---Adds or replaces a rectangle of tiles, all or none.
---@field SetTiles fun(i: integer, j: integer, columns: integer, rows: integer, source: para.Heights, options?: para.TileOptions)
---Leaves the plane there, or unknown ground if paging is on.
---@field RemoveTile fun(i: integer, j: integer)
---The ground's height, or nil where paging has not loaded it.
---@field GetHeight fun(x: number, z: number): number
---Has a handler fill each tile that comes within `sight`, 300 m by default. An address may have `{i}` and `{j}`. `nil` ends paging.
---@field SetPager fun(handler: para.TileHandler?, sight?: number, options?: para.PagerOptions)
---Fills `out` with the objects that belong to a paged tile, and gives their count.
---@field GetTileObjects fun(out: ParaObject[], i: integer, j: integer): integer
ParaTerrain = {}

---@alias para.TileHandler fun(msg: {event: string, i: integer, j: integer, x: number, z: number, size: number, error?: string})|npl.Address

---@class para.TileOptions
---Along a tile's side, 32 by default.
---@field cells? integer
---A picture that covers each tile.
---@field texture? para.Asset|string
---How many times the picture does so each way.
---@field repeats? number
---Runs once, when the tiles are in place.
---@field onready? para.TileHandler
---The height of black in a height map, 0 by default.
---@field low? number
---The height of white in a height map, 32 by default.
---@field high? number
---The rectangle that a height map spans.
---@field area? para.Area

---@alias para.Area {x?: number, z?: number, width: number, depth: number}

---@class para.PagerOptions
---The handler for tiles that have no file of their own.
---@field fallback? para.TileHandler
---Runs when a tile goes, while its objects are still there.
---@field onunload? para.TileHandler
