//go:build unix && !linux

package verify

// members returns the tree's process group, as kill names one.
func (t *processTree) members() []int { return []int{-t.leader} }
