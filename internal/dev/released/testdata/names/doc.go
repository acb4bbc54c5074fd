// Package released uses every name, field and method that the first release
// (commit a861924) exported, with its type. It only has to compile.
package released

// value gives a copy that has no address, and so only the methods of values.
func value[T any](v *T) T { return *v }
