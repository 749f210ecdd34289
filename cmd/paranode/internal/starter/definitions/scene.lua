---@meta
-- Assets, the scene, the camera and the player's store: docs/host-api.md.

---`{1, 2, 3}` or `{x = 1, y = 2, z = 3}`, in metres, with Y up.
---@alias para.Point number[]|{x: number, y: number, z: number}

---`{r, g, b}`, each from 0 to 1.
---@alias para.Color number[]

---A function, or the address of a neuron. It runs as an activation of its own.
---@alias para.Handler fun(msg: npl.Message)|npl.Address

---A file that has been asked for.
---@class para.Asset

---A loaded model, or its path. `""` is none.
---@alias para.Model para.Asset|string|"builtin:box"|"builtin:sphere"|"builtin:cylinder"|"builtin:cone"|"builtin:plane"|"builtin:biped"

---Starts to fetch files. Wherever an asset is wanted, its path will do too.
---@class ParaAsset
---A model. The name is only a label.
---@field LoadStaticMesh fun(name: string, path: string): para.Asset
---The same as `LoadStaticMesh`.
---@field LoadParaX fun(name: string, path: string): para.Asset
---A picture.
---@field LoadTexture fun(name: string, path: string): para.Asset
---A sound.
---@field LoadSound fun(name: string, path: string): para.Asset
ParaAsset = {}

---This group's scene, which ticks 40 times a second.
---@class ParaScene
---A thing that does not walk. If `solid`, a box of that size stops characters. Creating a name again gives the same object.
---@field CreateMeshPhysicsObject fun(name: string, asset?: para.Model, sx?: number, sy?: number, sz?: number, solid?: boolean, unused?: string): ParaObject
---A thing that walks. In a hosted group `isGlobal` shares it with the players.
---@field CreateCharacter fun(name: string, asset?: para.Model, unused?: string, isGlobal?: boolean, radius?: number, facing?: number, scale?: number): ParaObject
---Puts an object in the scene. Until then it is not seen, not solid and does not move.
---@field Attach fun(obj: ParaObject)
---Removes an object for good.
---@field Delete fun(obj: ParaObject)
---The object with that name or id, or else an invalid object.
---@field GetObject fun(which: string|integer): ParaObject
---The player's character. It is invalid in a hosted group.
---@field GetPlayer fun(): ParaObject
---Fills `out` with the attached objects within a radius, nearest first, and gives their count.
---@field GetObjectsBySphere fun(out: ParaObject[], x: number, y: number, z: number, radius: number): integer
---The first ground, solid or character on a ray, within 2,000 m by default.
---@field Pick fun(x: number, y: number, z: number, dx: number, dy: number, dz: number, distance?: number, skip?: ParaObject): para.Hit?
---Whether no solid or hill lies between two points.
---@field CanSee fun(x1: number, y1: number, z1: number, x2: number, y2: number, z2: number): boolean
---Simulates a circle as if someone were there. The handler hears if that ends by itself.
---@field KeepActive fun(x: number, y: number, z: number, radius: number, seconds: number, handler?: para.Handler): para.Region
---What the scene holds, and its limit in bytes.
---@field GetStats fun(): {objects: integer, tiles: integer, bytes: integer, limit: integer}
ParaScene = {}

---What a ray has met. The ground has no object.
---@alias para.Hit {x: number, y: number, z: number, distance: number, object?: ParaObject}

---@class para.Region
---Whether it has yet to end.
---@field IsActive fun(self: para.Region): boolean
---Ends it now.
---@field Release fun(self: para.Region)

---What the player sees from.
---@class ParaCamera
---Goes behind an object. The mouse then orbits and zooms.
---@field Follow fun(obj: ParaObject)
---Looks out from an object's eyes.
---@field FirstPerson fun(obj: ParaObject)
---Gives the keys to the camera, which flies at 10 m/s by default.
---@field Free fun(speed?: number)
---Fixes the camera's eye.
---@field SetEyePos fun(x: number, y: number, z: number)
---Where the eye is now.
---@field GetEyePos fun(): number, number, number
---Fixes what the camera looks at.
---@field SetLookAtPos fun(x: number, y: number, z: number)
---What it looks at now.
---@field GetLookAtPos fun(): number, number, number
---Goes along a smooth curve through shots, in order of time, and then runs the handler.
---@field FlyPath fun(shots: {time: number, eye: para.Point, lookat: para.Point}[], handler?: para.Handler)
---Vertical, in radians, from 0.01 to 3.
---@field SetFieldOfView fun(angle: number)
---The vertical angle, which is 0.9 at first.
---@field GetFieldOfView fun(): number
ParaCamera = {}

---This world's private store on a player's node, which lasts between visits.
---@class ParaStore
---Keeps a copy of a value. `nil` deletes.
---@field Set fun(key: string, value: npl.Data?)
---A copy of the value, or nil. With `world`, an import or a link, that world's, if it shares the key with this one.
---@field Get fun(key: string, world?: string): any
---Lets these worlds, and no others, read a key on this player's node. `nil` makes it private again.
---@field Share fun(key: string, worlds?: string[])
---The keys, sorted.
---@field Keys fun(prefix?: string): string[]
---Offers the player a small file, which is saved only if and where the player says. False if too many are waiting.
---@field Offer fun(name: string, data: string, handler?: fun(msg: {name: string})|npl.Address): boolean
ParaStore = {}
