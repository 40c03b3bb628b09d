def test_the_demo_spares_a_users_data(pos, cli):
    run = cli.json("demo")
    assert run["dataset"]["dataset"] == "demo-pos"
    assert run["sweep"]["full"]["accuracy"] > 82
    assert pos.dataset("pos").x.shape == (120, 72)
