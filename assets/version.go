package assets

// Version is that of both programs, and of the package that FyneApp.toml describes.
const Version = "0.1.0"
