package meter

// MaxTableEntries bounds all the tables of an instance together.
const MaxTableEntries = 1 << 20

// The caps on a module. A few bytes can declare what takes gigabytes to
// compile, so they are applied before the runtime sees it.
const (
	maxTypes     = 10_000
	maxValues    = 128 // the parameters of a type, and its results
	maxImports   = 1_000
	maxExports   = 10_000
	maxFunctions = 200_000
	maxGlobals   = 2_000
	maxTables    = 32
	maxSegments  = 200_000
	maxNameBytes = 4 << 10

	maxBodyBytes    = 2 << 20
	maxNesting      = 20_000
	maxLocals       = 10_000
	maxModuleLocals = 4_000_000

	// The compiler tracks each local and each mutable global along each edge
	// of the control flow. Complexity is the product of the two.
	maxComplexity       = 8_000_000
	maxModuleComplexity = 100_000_000
)
