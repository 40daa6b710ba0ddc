#include "io/model/gltf/gltf_animations.h"

#include <algorithm>
#include <cmath>

namespace fwi_gltf
{

/* In frames a second. */
constexpr double LEAST_RATE = 30, MOST_RATE = 120;

enum class property { translation, rotation, scale };
enum class interpolation { step, linear, cubic };

/* The keys of one property of one joint. */
struct track {
    interpolation curve;
    array times, values;
};

using tracks = std::map<std::pair<int, property>, track>;

static track read_track(accessors &numbers, const tinygltf::AnimationSampler &sampler,
                        uint32_t width, size_t animation)
{
    const track made = {sampler.interpolation == "STEP"          ? interpolation::step
                        : sampler.interpolation == "CUBICSPLINE" ? interpolation::cubic
                                                                 : interpolation::linear,
                        numbers.read(sampler.input, 1), numbers.read(sampler.output, width)};
    const uint32_t needed = made.times.count * (made.curve == interpolation::cubic ? 3 : 1);
    if (made.times.count == 0 || made.times.width != 1 || made.values.count < needed)
        fail(FW_ERROR_FORMAT, "animation %zu has %u values for %u times", animation,
             made.values.count, made.times.count);
    const float *times = made.times.values, *end = times + made.times.count;
    if (!std::all_of(times, end, [](float time) { return std::isfinite(time); }) ||
        !std::is_sorted(times, end))
        fail(FW_ERROR_FORMAT, "the times of animation %zu do not rise", animation);
    return made;
}

static tracks read_tracks(accessors &numbers, const skeleton &bones, size_t index)
{
    static const std::map<std::string, property> properties = {
        {"translation", property::translation},
        {"rotation", property::rotation},
        {"scale", property::scale}};
    const tinygltf::Animation &animation = numbers.model.animations[index];
    tracks all;
    for (const tinygltf::AnimationChannel &channel : animation.channels) {
        const int joint = bones.joint_of(channel.target_node);
        const auto named = properties.find(channel.target_path);
        if (joint < 0 || named == properties.end() || all.count({joint, named->second}))
            continue;
        all[{joint, named->second}] =
            read_track(numbers, find(animation.samplers, channel.sampler, "sampler"),
                       named->second == property::rotation ? 4 : 3, index);
    }
    return all;
}

/* Gives the weights of two rotations that turn at an even rate, by the shorter way. */
static void weigh_rotations(const float *from, const float *to, double share, double out[2])
{
    double cosine = 0;
    for (int i = 0; i < 4; i++)
        cosine += double(from[i]) * to[i];
    const double angle = acos(fmin(fabs(cosine), 1 - 1e-9));
    out[0] = sin(angle * (1 - share));
    out[1] = copysign(sin(angle * share), cosine);
}

static void sample(const track &keys, double time, int width, double out[4])
{
    const float *times = keys.times.values;
    const auto later = uint32_t(std::upper_bound(times, times + keys.times.count, time) - times);
    const uint32_t a = later ? later - 1 : 0, b = std::min(later, keys.times.count - 1);
    const double span = double(times[b]) - times[a], t = span > 0 ? (time - times[a]) / span : 0;
    const array &values = keys.values;
    if (keys.curve == interpolation::cubic) {
        /* Each key is a tangent that leads in, a value, and a tangent that leads out. */
        const double eased = t * t * (3 - 2 * t);
        for (int i = 0; i < width; i++)
            out[i] =
                (1 - eased) * values.at(3 * a + 1)[i] + eased * values.at(3 * b + 1)[i] +
                span * t * (1 - t) * ((1 - t) * values.at(3 * a + 2)[i] - t * values.at(3 * b)[i]);
        return;
    }
    const double share = keys.curve == interpolation::step ? 0 : t;
    double weights[2] = {1 - share, share};
    if (width == 4)
        weigh_rotations(values.at(a), values.at(b), share, weights);
    for (int i = 0; i < width; i++)
        out[i] = weights[0] * values.at(a)[i] + weights[1] * values.at(b)[i];
}

static void apply(const track &keys, property kind, double time, fw_transform *transform)
{
    double value[4];
    sample(keys, time, kind == property::rotation ? 4 : 3, value);
    if (kind == property::rotation) {
        set_rotation(value, transform);
        return;
    }
    for (int i = 0; i < 3; i++)
        (kind == property::scale ? transform->scale : transform->translation)[i] = float(value[i]);
}

/* Exporters space their keys evenly, and frames at a multiple of that rate meet every key. */
static double count_frames(const tracks &all, double seconds)
{
    double spans = 1;
    for (const auto &[target, keys] : all) {
        const float *times = keys.times.values, last = times[keys.times.count - 1];
        if (last > *times)
            spans = fmax(spans, round((keys.times.count - 1) * seconds / (last - *times)));
    }
    spans *= fmax(ceil(seconds * LEAST_RATE / spans - 1e-3), 1);
    return 1 + fmin(spans, ceil(seconds * MOST_RATE));
}

static double count_seconds(const tracks &all)
{
    double seconds = 0;
    for (const auto &[target, keys] : all)
        seconds = fmax(seconds, keys.times.values[keys.times.count - 1]);
    return seconds;
}

static const fw_transform *sample_frames(const tracks &all, const fw_animation &animation,
                                         fwi_figure_parts *parts)
{
    auto *frames =
        allocate<fw_transform>(parts, size_t(animation.frame_count) * parts->joint_count);
    for (uint32_t frame = 0; frame < animation.frame_count; frame++) {
        fw_transform *joints = frames + size_t(frame) * parts->joint_count;
        for (uint32_t i = 0; i < parts->joint_count; i++)
            joints[i] = parts->joints[i].rest;

        /* The file's times are floats, and a step must not come a frame late for their rounding. */
        const double share = frame / fmax(animation.frame_count - 1, 1) * (1 + 3e-7);
        for (const auto &[target, keys] : all)
            apply(keys, target.second, share * animation.seconds, &joints[target.first]);
    }
    return frames;
}

static bool animates_morphs(const tinygltf::Animation &animation)
{
    return std::any_of(animation.channels.begin(), animation.channels.end(),
                       [](const auto &channel) { return channel.target_path == "weights"; });
}

void read_animations(accessors &numbers, const skeleton &bones, fwi_model_builder *builder)
{
    const std::vector<tinygltf::Animation> &sources = numbers.model.animations;
    fwi_figure_parts *parts = builder->figure;
    if (std::any_of(sources.begin(), sources.end(), animates_morphs))
        FWI_WARN(builder->load, "%s: morph targets are not animated", builder->path);
    if (parts->joint_count == 0)
        return;
    if (sources.size() > FW_MAX_ANIMATIONS)
        fail(FW_ERROR_LIMIT, "has %zu animations; the limit is %d", sources.size(),
             FW_MAX_ANIMATIONS);
    auto *animations = allocate<fw_animation>(parts, sources.size());
    parts->animations = animations;
    parts->animation_count = uint32_t(sources.size());
    double transforms = 0;
    for (size_t i = 0; i < sources.size(); i++) {
        const tracks all = read_tracks(numbers, bones, i);
        const double seconds = count_seconds(all), frames = count_frames(all, seconds);
        transforms += frames * parts->joint_count;
        if (transforms > FW_MAX_FIGURE_TRANSFORMS)
            fail(FW_ERROR_LIMIT,
                 "its animations' frames times its %u joints are over the limit of %d",
                 parts->joint_count, FW_MAX_FIGURE_TRANSFORMS);
        animations[i] = {keep_name(parts, sources[i].name), seconds, uint32_t(frames), nullptr};
        animations[i].frames = sample_frames(all, animations[i], parts);
    }
}

} // namespace fwi_gltf
