package value

// DefaultTime is what the library's clock shows if nothing sets it: the start of 2025,
// in seconds since 1970. Stored plans depend on it.
const DefaultTime = 1_735_689_600
