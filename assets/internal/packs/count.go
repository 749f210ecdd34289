package packs

import bolt "go.etcd.io/bbolt"

// Count is the number of blocks as of the last sync, or zero if the index is damaged.
func (s *Store) Count() (blocks int64) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	_ = s.index.view(func(tx *bolt.Tx) error {
		if bucket := tx.Bucket(blocksBucket); bucket != nil {
			blocks = int64(bucket.Stats().KeyN)
		}
		return nil
	})
	return blocks
}
