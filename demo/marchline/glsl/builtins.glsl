// The built-in functions of GLSL 330, as its specification lists them. It is read, never compiled.
// Within a line, each gen type has one size, from 1 to 4; each vec or mat has one from 2 to 4.
genType radians(genType); genType degrees(genType);
genType sin(genType); genType cos(genType); genType tan(genType);
genType asin(genType); genType acos(genType); genType atan(genType); genType atan(genType, genType);
genType sinh(genType); genType cosh(genType); genType tanh(genType);
genType asinh(genType); genType acosh(genType); genType atanh(genType);
genType pow(genType, genType); genType exp(genType); genType log(genType);
genType exp2(genType); genType log2(genType); genType sqrt(genType); genType inversesqrt(genType);

genType abs(genType); genIType abs(genIType); genType sign(genType); genIType sign(genIType);
genType floor(genType); genType trunc(genType); genType round(genType); genType roundEven(genType);
genType ceil(genType); genType fract(genType);
genType mod(genType, genType); genType mod(genType, float); genType modf(genType, out genType);
genType min(genType, genType); genIType min(genIType, genIType); genUType min(genUType, genUType);
genType min(genType, float); genIType min(genIType, int); genUType min(genUType, uint);
genType max(genType, genType); genIType max(genIType, genIType); genUType max(genUType, genUType);
genType max(genType, float); genIType max(genIType, int); genUType max(genUType, uint);
genType clamp(genType, genType, genType); genType clamp(genType, float, float);
genIType clamp(genIType, genIType, genIType); genIType clamp(genIType, int, int);
genUType clamp(genUType, genUType, genUType); genUType clamp(genUType, uint, uint);
genType mix(genType, genType, genType); genType mix(genType, genType, float);
genType mix(genType, genType, genBType);
genType step(genType, genType); genType step(float, genType);
genType smoothstep(genType, genType, genType); genType smoothstep(float, float, genType);
genBType isnan(genType); genBType isinf(genType);
genIType floatBitsToInt(genType); genUType floatBitsToUint(genType);
genType intBitsToFloat(genIType); genType uintBitsToFloat(genUType);

float length(genType); float distance(genType, genType); float dot(genType, genType);
vec3 cross(vec3, vec3); genType normalize(genType); genType faceforward(genType, genType, genType);
genType reflect(genType, genType); genType refract(genType, genType, float);
mat matrixCompMult(mat, mat); mat outerProduct(vec, vec);
mat transpose(mat); float determinant(mat); mat inverse(mat);

bvec lessThan(vec, vec); bvec lessThan(ivec, ivec); bvec lessThan(uvec, uvec);
bvec lessThanEqual(vec, vec); bvec lessThanEqual(ivec, ivec); bvec lessThanEqual(uvec, uvec);
bvec greaterThan(vec, vec); bvec greaterThan(ivec, ivec); bvec greaterThan(uvec, uvec);
bvec greaterThanEqual(vec, vec); bvec greaterThanEqual(ivec, ivec);
bvec greaterThanEqual(uvec, uvec);
bvec equal(vec, vec); bvec equal(ivec, ivec); bvec equal(uvec, uvec); bvec equal(bvec, bvec);
bvec notEqual(vec, vec); bvec notEqual(ivec, ivec); bvec notEqual(uvec, uvec);
bvec notEqual(bvec, bvec);
bool any(bvec); bool all(bvec); bvec not(bvec);

genType dFdx(genType); genType dFdy(genType); genType fwidth(genType);
vec4 texture(sampler2D, vec2); vec4 texture(sampler3D, vec3); vec4 texture(samplerCube, vec3);
vec4 textureLod(sampler2D, vec2, float); vec4 textureLod(sampler3D, vec3, float);
vec4 textureLod(samplerCube, vec3, float); vec4 textureGrad(sampler2D, vec2, vec2, vec2);
vec4 texelFetch(sampler2D, ivec2, int); vec4 texelFetch(sampler3D, ivec3, int);
ivec2 textureSize(sampler2D, int); ivec3 textureSize(sampler3D, int);
