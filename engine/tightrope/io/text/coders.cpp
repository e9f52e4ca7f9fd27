#include <tightrope/io/text/coders.h>

#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <memory>

namespace tightrope {
namespace {

CoderState coderState(bool ended, bool well) {
    return ended ? CoderState::Ended : (well ? CoderState::Going : CoderState::Failed);
}

/// Three of the libraries give their streams the same fields.
template <class Stream>
Coder streamCoder(auto begin, auto step, auto end) {
    const std::shared_ptr<Stream> stream(new Stream{}, [end](Stream* spent) {
        end(spent);
        delete spent;
    });
    if (begin(stream.get()) != 0) {
        throw std::bad_alloc(); // The options are fixed, so nothing else can go wrong.
    }
    return [stream, step](std::string_view& input, std::span<char>& room, bool last) {
        stream->next_in =
            reinterpret_cast<decltype(Stream::next_in)>(const_cast<char*>(input.data()));
        stream->avail_in = input.size();
        stream->next_out = reinterpret_cast<decltype(Stream::next_out)>(room.data());
        stream->avail_out = room.size();
        const CoderState state = step(stream.get(), last);
        input.remove_prefix(input.size() - stream->avail_in);
        room = room.last(stream->avail_out);
        return state;
    };
}

} // namespace

Coder gzipCoder(Coding coding) {
    constexpr int gzipWindow = MAX_WBITS + 16; // The 16 asks for gzip's header and checksum.
    constexpr int usualMemoryLevel = 8;
    const bool packs = coding == Coding::Pack;
    return streamCoder<z_stream>(
        [packs](z_stream* stream) {
            return packs ? deflateInit2(stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzipWindow,
                                        usualMemoryLevel, Z_DEFAULT_STRATEGY)
                         : inflateInit2(stream, gzipWindow);
        },
        [packs](z_stream* stream, bool last) {
            const int status =
                packs ? deflate(stream, last ? Z_FINISH : Z_NO_FLUSH) : inflate(stream, Z_NO_FLUSH);
            return coderState(status == Z_STREAM_END, status == Z_OK);
        },
        packs ? deflateEnd : inflateEnd);
}

Coder xzCoder(Coding coding) {
    return streamCoder<lzma_stream>(
        [coding](lzma_stream* stream) {
            return coding == Coding::Pack
                       ? lzma_easy_encoder(stream, LZMA_PRESET_DEFAULT, LZMA_CHECK_CRC64)
                       : lzma_stream_decoder(stream, UINT64_MAX, 0);
        },
        [](lzma_stream* stream, bool last) {
            const lzma_ret status = lzma_code(stream, last ? LZMA_FINISH : LZMA_RUN);
            return coderState(status == LZMA_STREAM_END, status == LZMA_OK);
        },
        lzma_end);
}

Coder bzip2Coder(Coding coding) {
    constexpr int largestBlocks = 9;
    const bool packs = coding == Coding::Pack;
    return streamCoder<bz_stream>(
        [packs](bz_stream* stream) {
            return packs ? BZ2_bzCompressInit(stream, largestBlocks, 0, 0)
                         : BZ2_bzDecompressInit(stream, 0, 0);
        },
        [packs](bz_stream* stream, bool last) {
            const int status = packs ? BZ2_bzCompress(stream, last ? BZ_FINISH : BZ_RUN)
                                     : BZ2_bzDecompress(stream);
            return coderState(status == BZ_STREAM_END, status >= 0);
        },
        packs ? BZ2_bzCompressEnd : BZ2_bzDecompressEnd);
}

Coder zstdCoder(Coding coding) {
    const bool packs = coding == Coding::Pack;
    const std::shared_ptr<ZSTD_CCtx> packer(packs ? ZSTD_createCCtx() : nullptr, ZSTD_freeCCtx);
    const std::shared_ptr<ZSTD_DCtx> unpacker(packs ? nullptr : ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!packer && !unpacker) {
        throw std::bad_alloc();
    }
    if (packs) {
        ZSTD_CCtx_setParameter(packer.get(), ZSTD_c_checksumFlag, 1);
    }
    return [packer, unpacker](std::string_view& input, std::span<char>& room, bool last) {
        ZSTD_inBuffer from{input.data(), input.size(), 0};
        ZSTD_outBuffer to{room.data(), room.size(), 0};
        const std::size_t left = packer ? ZSTD_compressStream2(packer.get(), &to, &from,
                                                               last ? ZSTD_e_end : ZSTD_e_continue)
                                        : ZSTD_decompressStream(unpacker.get(), &to, &from);
        input.remove_prefix(from.pos);
        room = room.subspan(to.pos);
        return coderState(left == 0 && (last || unpacker), ZSTD_isError(left) == 0);
    };
}

} // namespace tightrope
