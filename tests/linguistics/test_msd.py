from hypothesis import given
from hypothesis import strategies as st

from fsel.linguistics import msd
from fsel.linguistics.msd import from_features, to_kr
from tests.support.inputs import assert_read_or_refused
from tests.support.strategies import noise, seeded


def test_msd():
    assert to_kr("Nc-pa---p1") == "NOUN<PLUR><POSS<1><PLUR>><CAS<ACC>>"
    assert to_kr("Voip3p---y") == "VERB<MODAL><PLUR><DEF>"
    assert to_kr("Asp-sd") == "VERB[PERF_PART]/ADJ<CAS<DAT>>"
    assert to_kr("NOUN") is None
    assert from_features("N", "SubPOS=c|Num=s|Cas=a|NumP=s|PerP=3|NumPd=none") == "Nc-sa---s3"


def test_msd_against_the_key(corpora):
    def table(name):
        return [
            line.split("\t")
            for line in (corpora / "hungarian" / name).read_text("utf-8").splitlines()
        ]

    key = {msd: kr.replace("<SUP>", "<SUE>") for msd, kr, *_ in table("msd2kr.tsv")}
    counts = {msd: int(n) for msd, n in table("msd-counts.tsv")[1:]}
    covered = {msd: n for msd, n in counts.items() if msd in key and msd not in ("Rm", "Rq-y")}
    assert sum(n for msd, n in covered.items() if to_kr(msd) == key[msd]) >= 0.99 * sum(
        covered.values()
    )
    real = sum(
        n for msd, n in counts.items() if to_kr(msd) and (to_kr(msd) != "UNKNOWN" or msd[0] == "X")
    )
    assert real >= 0.999 * sum(counts.values())


@seeded
@given(text=noise)
def test_any_text_gives_a_result_or_a_clear_error(text):
    assert_read_or_refused(lambda text: msd.to_kr(msd.from_features(text[:1], text)), text)


@seeded
@given(st.sampled_from(sorted(msd.POSITIONS)), st.text("acnps123-", max_size=16))
def test_msd_codes_round_trip(pos, values):
    places = {"SubPOS": 1, **msd.POSITIONS[pos]}
    has = {name: value for name, at in places.items() if (value := values[at : at + 1].strip("-"))}
    code = msd.from_features(pos, "|".join(f"{name}={value}" for name, value in has.items()))
    assert {name: code[places[name]] for name in has} == has
    assert msd.to_kr(code).count("<") == msd.to_kr(code).count(">")
