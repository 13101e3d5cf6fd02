package port

// SharedSuffix counts the elements that end both paths.
func SharedSuffix(a, b string) int { return sharedSuffix(a, b) }
