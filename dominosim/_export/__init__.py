"""The kernels as WebAssembly, and the npm package around them."""
