package model

import "paranode/assets/internal/excerpt"

func (r *Rig) cutNames() {
	for i := range r.Nodes {
		r.Nodes[i].Name = excerpt.Of(r.Nodes[i].Name, maxName)
	}
	for i := range r.Clips {
		r.Clips[i].Name = excerpt.Of(r.Clips[i].Name, maxName)
	}
}
