/** Opens every shader. Phones honour the low default precisions of integers and samplers. */
export const HEADER = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
`;
