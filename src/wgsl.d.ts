// The build and the test runners turn a shader file into its text.
declare module '*.wgsl' {
  const source: string;
  export default source;
}
