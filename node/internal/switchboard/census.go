package switchboard

// Players counts the nodes whose players have a link to a world's groups that are hosted here.
func (b *Board) Players(world string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	nodes := map[string]bool{}
	for key, p := range b.ports {
		if key.world != world || !p.self.Hosted() {
			continue
		}
		for other := range p.links {
			if !other.Hosted() {
				nodes[other.Node] = true
			}
		}
	}
	return len(nodes)
}
