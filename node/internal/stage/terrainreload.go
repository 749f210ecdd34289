package stage

import (
	"fmt"

	"paranode/world"
)

// resizeTiles changes their size in a reload. What top levels have laid or paged at the old
// size goes first.
func (s *Stage) resizeTiles(size float64) error {
	if size == s.scene.TileSize() {
		return nil
	}
	if !s.settings.of[settingOf(pagerSetting, "")].given {
		s.endPaging()
	}
	for _, key := range s.settingsOf(tileSetting) {
		var tile world.TileKey
		if _, err := fmt.Sscan(key.part, &tile.X, &tile.Z); err == nil && !s.settings.of[key].given {
			s.removeTile(tile)
			s.forgetSetting(key)
		}
	}
	return s.scene.SetTileSize(size)
}

// settleTileSize brings back the default if a top level that runs again gets to terrain
// without having set the size that it used to.
func (c call) settleTileSize() {
	key := settingOf(tileSizeSetting, "")
	if now := c.settings.of[key]; c.plans.reloading && now.planned && !now.given && !now.changed {
		c.must(c.resizeTiles(world.DefaultTileSize))
	}
}

// layAround is lay for a script, and leaves the tiles that play has changed.
func (c call) layAround(p *patch, tiles []world.Tile, picture, texture string) {
	spared := map[world.TileKey]*world.Tile{}
	for n := range p.count() {
		if key := p.key(n); c.spared(tileSettingOf(key.X, key.Z)) {
			spared[key] = c.scene.Tile(key)
		}
	}
	// What its onready made the first time is still there.
	if old := c.land.plots[p.first]; c.plans.reloading && c.settings.of[tileSettingOf(p.first.X, p.first.Z)].planned && (old == nil || old.ready == nil) {
		p.ready.Release()
		p.ready = nil
	}
	c.must(c.lay(p, tiles, picture, texture))
	for n := range p.count() {
		key := p.key(n)
		if old, is := spared[key]; !is {
			c.noteSetting(tileSettingOf(key.X, key.Z))
		} else if c.removeTile(key); old != nil {
			c.must(c.scene.SetTile(*old))
		}
	}
}
